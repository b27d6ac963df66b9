# SPDX-License-Identifier: LGPL-2.1-or-later
import re
import signal
import subprocess
import unittest
from pathlib import Path

import numpy as np

from support import BUILD_DIR, FRAMES, ExampleTest

TRANSCODE = BUILD_DIR / "transcode"


class Transcode(ExampleTest):
    def setUp(self) -> None:
        super().setUp()
        self.require("x264enc", "avdec_h264")

    def test_filters_every_frame_of_a_file_with_audio_and_an_awkward_name(self) -> None:
        video = self.make_video("-a: \"b\" 'c' ! 100% #é.mkv", "checkers-8", audio=True)
        report = self.run_program(TRANSCODE, video, "out.mp4", "clsobel mode=edges").stdout
        self.assertRegex(report, rf"Speed: +{FRAMES} frames .*\nDevice: \w.*\nResult: out.mp4\n")
        luma = self.read_luma("out.mp4")
        self.assertEqual(luma.shape, (FRAMES, 64, 96))
        beside_boundary = np.isin(np.arange(1, 95) % 8, (0, 7))
        np.testing.assert_array_equal(luma[:, 4, 1:95] > 128, [beside_boundary] * FRAMES)

    def test_odd_and_tiny_sizes_become_ones_that_h264_has(self) -> None:
        for (width, height), shape in {(97, 65): (64, 96), (3, 1): (16, 16)}.items():
            self.run_program(TRANSCODE, self.make_video("in.mkv", "white", width, height), "out.mp4")
            luma = self.read_luma("out.mp4")
            self.assertEqual(luma.shape, (FRAMES, *shape))
            self.assertGreater(luma.min(), 230)

    def test_a_bad_file_gives_one_error_and_no_output(self) -> None:
        Path("empty.mp4").touch()
        Path("text.mp4").write_text("This is no video.\n" * 99)
        self.launch("audiotestsrc num-buffers=9 ! wavenc ! filesink location=audio.wav")
        for name in ("missing.mp4", "empty.mp4", "text.mp4", "audio.wav"):
            errors = self.run_program(TRANSCODE, name, "out.mp4", status=1).stderr
            self.assertRegex(errors, rf"\Aerror: cannot transcode '{name}': .+\n\Z")
            self.assertFalse(Path("out.mp4").exists())

    def test_the_input_is_never_overwritten(self) -> None:
        video = self.make_video("in.mkv", "red")
        before = video.read_bytes()
        self.run_program(TRANSCODE, video, "./in.mkv", status=1)
        self.assertEqual(video.read_bytes(), before)

    def test_a_live_source_shows_progress_and_ctrl_c_finishes_the_file(self) -> None:
        self.require("testsrcbin")
        command = [str(TRANSCODE), "testbin://video,is-live=true", "out.mp4"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            next(line for line in process.stdout if re.match(r"[1-9]\d* frames, [\d.]+ s", line))
            process.send_signal(signal.SIGINT)
            report = process.stdout.read()
        self.assertEqual(process.returncode, 0)
        self.assertRegex(report, rf"Speed: +{len(self.read_luma('out.mp4'))} frames")


if __name__ == "__main__":
    unittest.main()
