# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs docs/recipes.md as it is printed. tools/check-packages runs the recipes that install."""
import os
import re
import shutil
import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from support import FRAMES, SOURCE_DIR, ExampleTest, sharpened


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

    def test_an_8_bit_model_gets_square_pixels_and_no_padding(self) -> None:
        self.make_video("input.mkv", "red", 96, 32)
        self.run_program("sh", "-e", "bytes.sh")
        script = Path("bytes.py").read_text() + "np.save('batch.npy', batch)"
        self.assertEqual(self.run_program(sys.executable, "-c", script).stdout, f"({FRAMES}, 299, 299, 3)\n")
        batch = np.load("batch.npy")
        # The picture is a third as high as it is wide, so it has 100 of the rows.
        in_picture = batch[0, :, 0, 0] > 128
        self.assertEqual(np.count_nonzero(in_picture[99:200]), 100)
        wanted = np.zeros(batch.shape)
        wanted[:, in_picture, :, 0] = 255
        np.testing.assert_allclose(batch, wanted, atol=1)

    def test_embedding(self) -> None:
        if not shutil.which("g++"):
            self.skipTest("g++ is not installed")
        printed = self.run_program("sh", "-e", "app.sh").stdout
        self.assertRegex(printed, r"\Adevice 0: .+\n(device \d+: .+\n)*(a 320x240 frame in cl_mem 0x\w+\n){3}\Z")


class VisionRecipes(ExampleTest):
    """The camera gives a known 96x64 picture, and the window takes BGRx, as X11's does."""

    def show(self, recipe: str, caps: str, picture: NDArray[np.uint8]) -> NDArray[np.int_]:
        """Returns frames x height x width x RGB, and checks that each frame goes to the device and back just once."""
        self.run_program(SOURCE_DIR / "tools/extract-recipes", ".")
        Path("camera.raw").write_bytes(picture.tobytes() * FRAMES)
        camera = f"filesrc location=camera.raw blocksize={picture.nbytes} ! {caps},width=96,height=64,framerate=30/1"
        window = "video/x-raw,format=BGRx ! filesink location=window.raw"
        script = Path(recipe).read_text().replace("v4l2src", camera).replace("autovideosink", window)
        log = self.run_program("sh", "-ec", script, GST_CL_SCHEDULE="gpu", GST_DEBUG="clvideo:5", GST_DEBUG_FILE="")
        shown = np.fromfile("window.raw", np.uint8).reshape(FRAMES, 64, 96, 4)
        if "CLVIDEO_TEST_DEVICE" not in os.environ:  # That device shares the host's memory, whatever the schedule.
            self.assertCountEqual(re.findall(r"copy (upload|download) (\d+) bytes", log.stderr),
                                  [("upload", str(picture.nbytes)), ("download", str(shown[0].nbytes))] * FRAMES)
        return shown[..., 2::-1].astype(int)

    def test_a_raw_camera_is_balanced_and_its_edges_are_green(self) -> None:
        # A grey scene, dark on the left, through a sensor that sees half of the red and three quarters of the blue.
        light = np.repeat([16, 200], 48)
        mosaic = (np.tile([[0.5, 1], [1, 0.75]], (32, 48)) * light).astype(np.uint8)
        shown = self.show("raw-camera.sh", "video/x-bayer,format=rggb", mosaic)
        srgb = 255 * (1.055 * (light / 255) ** (1 / 2.4) - 0.055)
        flat = np.r_[:40, 56:96]
        np.testing.assert_allclose(shown[:, :, flat], np.broadcast_to(srgb[flat, None], (FRAMES, 64, 80, 3)), atol=2)
        green = (shown == (0, 255, 0)).all(axis=3)
        np.testing.assert_array_equal(green.sum(axis=2), 1, "one thin line")
        self.assertTrue(green[:, :, 47:49].any(axis=2).all())
        self.assertGreater(shown[0, 32, 45, 0], srgb[0] + 3, "the blur spreads the light")

    def test_the_mask_has_both_ends_of_red_and_no_specks(self) -> None:
        picture = np.full((64, 96, 3), (40, 60, 180), np.uint8)
        picture[8:24, 8:24] = (200, 40, 20)  # Hue 3
        picture[8:24, 40:56] = (200, 20, 50)  # Hue 175
        picture[40:56, 8:24] = (200, 120, 20)  # Orange
        picture[40:56, 40:56] = (200, 170, 170)  # Too pale
        picture[40:56, 72:88] = (30, 0, 0)  # Too dark
        picture[8:10, 72:74] = (255, 0, 0)  # Too small
        wanted = np.zeros((FRAMES, 64, 96, 3))
        wanted[:, 8:24, 8:24] = wanted[:, 8:24, 40:56] = 255
        np.testing.assert_array_equal(self.show("red-mask.sh", "video/x-raw,format=RGB", picture), wanted)

    def test_a_yuv_camera_is_sharpened_in_colour(self) -> None:
        shutil.copy(SOURCE_DIR / "examples/kernels/sharpen.cl", ".")
        luma, cb, cr = np.random.default_rng(1).integers(80, 160, (64, 96)), 110, 150
        yuy2 = np.dstack([luma, np.tile([cb, cr], (64, 48))]).astype(np.uint8)
        shown = self.show("sharpen.sh", "video/x-raw,format=YUY2,colorimetry=bt601", yuy2)
        u, v = (cb - 128) / 224, (cr - 128) / 224
        rgb = 255 * ((luma[..., None] - 16) / 219 + np.array([1.402 * v, -0.344136 * u - 0.714136 * v, 1.772 * u]))
        # Sharpening enlarges the error of the conversion before it.
        np.testing.assert_allclose(shown, [sharpened(rgb, 0.8).clip(0, 255)] * FRAMES, atol=2)


if __name__ == "__main__":
    unittest.main()
