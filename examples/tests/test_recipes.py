# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs docs/recipes.md as it is printed. tools/check-packages runs the recipes that install."""
import shutil
import sys
import unittest
from pathlib import Path

import numpy as np

from support import FRAMES, SOURCE_DIR, ExampleTest


class Recipes(ExampleTest):
    def setUp(self) -> None:
        super().setUp()
        self.run_program(SOURCE_DIR / "tools/extract-recipes", ".")

    def run_with_test_camera(self, recipe: str) -> None:
        camera = f"videotestsrc pattern=checkers-8 num-buffers={FRAMES} ! video/x-raw,format=YUY2,width=96,height=64"
        script = Path(recipe).read_text().replace("v4l2src", camera)
        self.run_program("sh", "-ec", script.replace("autovideosink", "matroskamux ! filesink location=window.mkv"))

    def test_webcam_edges(self) -> None:
        self.run_with_test_camera("webcam-edges.sh")
        luma = self.read_luma("window.mkv")
        self.assertEqual(luma.shape, (FRAMES, 64, 96))
        self.assertEqual(np.count_nonzero(luma[0, 4] > 128), 11, "one thin line for each boundary")

    def test_webcam_record(self) -> None:
        self.require("x264enc", "avdec_h264")
        self.run_with_test_camera("webcam-record.sh")
        self.assertEqual(self.read_luma("camera.mp4").shape, (FRAMES, 64, 96))

    def test_transcode_shrinks_and_keeps_the_sound(self) -> None:
        self.require("x264enc", "avdec_h264", "avenc_aac")
        self.make_video("input.mkv", "white", 2560, 96, audio=True)
        self.run_program("sh", "-e", "transcode.sh")
        luma = self.read_luma("720p.mp4")
        self.assertEqual(luma.shape, (FRAMES, 48, 1280))
        self.assertGreater(luma.min(), 230)
        self.assertIn("mp4a", Path("720p.mp4").read_text("latin-1"))

    def test_inference(self) -> None:
        self.make_video("input.mkv", "white", 96, 48)
        self.run_program("sh", "-e", "tensors.sh")
        printed = self.run_program(sys.executable, "tensors.py").stdout
        self.assertEqual(printed, f"({FRAMES}, 3, 640, 640) -2.12 2.64\n")

    def test_embedding(self) -> None:
        if not shutil.which("g++"):
            self.skipTest("g++ is not installed")
        printed = self.run_program("sh", "-e", "app.sh").stdout
        self.assertRegex(printed, r"\Adevice 0: .+\n(device \d+: .+\n)*(a 320x240 frame in cl_mem 0x\w+\n){3}\Z")


if __name__ == "__main__":
    unittest.main()
