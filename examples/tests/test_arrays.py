# SPDX-License-Identifier: LGPL-2.1-or-later
import sys
import tracemalloc
import unittest
from pathlib import Path

import numpy as np

import arrays
from support import FRAMES, ExampleTest

MEAN = np.array([0.485, 0.456, 0.406])
STD = np.array([0.229, 0.224, 0.225])


class Arrays(ExampleTest):
    def test_tensors_are_normalised_and_letterboxed(self) -> None:
        results = list(arrays.tensors(self.make_video("red.mkv", "red", 96, 48), size=32))
        self.assertEqual(len(results), FRAMES)
        rgb = np.zeros((32, 32, 3))
        rgb[8:24, :, 0] = 1
        for tensor, box in results:
            self.assertEqual(box, (0, 8, 32, 16))
            # 8-bit YUV holds red only to within a code.
            np.testing.assert_allclose(tensor.transpose(1, 2, 0) * STD + MEAN, rgb, atol=1 / 255)

    def test_hsv_frames_of_an_odd_size_are_tightly_packed(self) -> None:
        frames = np.array(list(arrays.hsv_frames(self.make_video("blue.mkv", "blue", 35, 21, audio=True))))
        self.assertEqual(frames.shape, (FRAMES, 21, 35, 3))
        np.testing.assert_allclose(frames, np.broadcast_to([120.0, 255.0, 255.0], frames.shape), atol=1)

    def test_an_array_is_the_buffers_own_memory(self) -> None:
        for sample in arrays.samples(self.make_video("red.mkv", "red"), "clcvtcolor ! video/x-raw,format=HSV"):
            first, second = arrays.pixels(sample), arrays.pixels(sample)
            self.assertEqual(first.ctypes.data, second.ctypes.data, "two copies could not lie at one address")
            self.assertFalse(first.flags.writeable)

    def test_python_allocates_no_frame(self) -> None:
        video = self.make_video("red.mkv", "red", 640, 480)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        frames = list(zip(arrays.tensors(video), arrays.hsv_frames(video)))
        self.assertEqual(len(frames), FRAMES)
        self.assertLess(tracemalloc.get_traced_memory()[1], frames[0][1].nbytes / 2)

    def test_views_outlive_later_frames_and_the_pipeline(self) -> None:
        video = self.make_video("snow.mkv", "snow")
        copies = [frame[1:].copy() for frame in arrays.hsv_frames(video)]
        self.assertEqual(len({copy.tobytes() for copy in copies}), FRAMES)
        np.testing.assert_array_equal([frame[1:] for frame in arrays.hsv_frames(video)], copies)

    def test_a_dropped_array_gives_its_buffer_back(self) -> None:
        video = self.make_video("red.mkv", "red", frames=60)
        addresses = [frame.ctypes.data for frame in arrays.hsv_frames(video)]
        self.assertEqual(len(addresses), 60)
        self.assertLess(len(set(addresses)), 10)

    def test_the_script_prints_a_line_for_each_frame(self) -> None:
        result = self.run_program(sys.executable, arrays.__file__, self.make_video("a #1.mkv", "green", 96, 48))
        line = "tensor (3, 640, 640), picture at (0, 160, 640, 320); HSV (48, 96, 3), median hue 60"
        self.assertEqual(result.stdout.splitlines(), [line] * FRAMES)

    def test_a_missing_file_is_an_error(self) -> None:
        with self.assertRaises(RuntimeError):
            next(arrays.hsv_frames(Path("missing.mkv")))


if __name__ == "__main__":
    unittest.main()
