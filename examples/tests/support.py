# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the tests of the examples share. They make and read their videos with stock elements alone."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arrays import height_and_width, pixels, samples

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ["EXAMPLES_BUILD_DIR"])
FRAMES = 6


def sharpened(picture: NDArray[np.float64], amount: float) -> NDArray[np.float64]:
    """What kernels/sharpen.cl should make of height x width x colours, before it is clipped."""
    padded = np.pad(picture, ((1, 1), (1, 1), (0, 0)), "edge")
    height, width = picture.shape[:2]
    mean = np.mean([padded[y:y + height, x:x + width] for y in range(3) for x in range(3)], axis=0)
    return np.asarray(picture + amount * (picture - mean))


class ExampleTest(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def run_program(self, *command: str | Path, status: int = 0, **env: str) -> "subprocess.CompletedProcess[str]":
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertNotRegex(result.stderr, r"(CRITICAL|WARNING) \*\*|Oclgrind - ")
        return result

    def require(self, *elements: str) -> None:
        for element in elements:
            if subprocess.run(["gst-inspect-1.0", "--exists", element]).returncode != 0:
                self.skipTest(f"{element} is not installed")

    def launch(self, description: str) -> None:
        self.run_program("gst-launch-1.0", *description.split())

    def make_video(self, name: str, pattern: str, width: int = 96, height: int = 64, audio: bool = False,
                   frames: int = FRAMES) -> Path:
        """Writes uncompressed frames of a videotestsrc pattern, so that their values are known."""
        self.launch(f"videotestsrc num-buffers={frames} pattern={pattern} ! video/x-raw,format=I420,width={width},"
                    f"height={height} ! matroskamux name=mux ! filesink location=made.mkv"
                    + " audiotestsrc num-buffers=9 ! audioconvert ! vorbisenc ! mux." * audio)
        return Path("made.mkv").rename(name)

    def read_luma(self, video: str) -> NDArray[np.uint8]:
        """Returns frames x height x width."""
        frames = []
        # The size comes with each frame. On a busy machine `gst-launch-1.0 -v` leaves out some of the caps.
        for sample in samples(Path(video), "videoconvert ! video/x-raw,format=GRAY8"):
            height, width = height_and_width(sample)
            frames.append(pixels(sample).reshape(height, -1)[:, :width])
        return np.array(frames)
