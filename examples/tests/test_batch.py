# SPDX-License-Identifier: LGPL-2.1-or-later
import sys
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import batch
from arrays import Box
from support import ExampleTest

COLOURS = {"red": (220, 20, 60), "green": (60, 220, 20), "blue": (20, 60, 220)}
# What each frame shows. One video gets borders above and below and is shrunk, the other at its sides and is enlarged.
WIDE: list[dict[str, Box]] = [{"red": (100, 40, 80, 80), "blue": (512, 200, 128, 64)}, {}, {"green": (0, 0, 64, 128)}]
TALL: list[dict[str, Box]] = [{}, {"blue": (13, 101, 32, 32)}]


class Batch(ExampleTest):
    def paint(self, name: str, width: int, height: int, scenes: list[dict[str, Box]]) -> Path:
        frames = np.full((len(scenes), height, width, 3), 30, np.uint8)
        for frame, scene in zip(frames, scenes):
            for label, (x, y, box_width, box_height) in scene.items():
                frame[y:y + box_height, x:x + box_width] = COLOURS[label]
        frames.tofile("frames.rgb")
        self.launch(f"filesrc location=frames.rgb ! rawvideoparse format=rgb width={width} height={height}"
                    f" ! matroskamux ! filesink location={name}")
        return Path(name)

    def setUp(self) -> None:
        super().setUp()
        self.wide, self.tall = self.paint("wide.mkv", 640, 360, WIDE), self.paint("tall.mkv", 80, 160, TALL)

    def test_boxes_come_back_in_each_videos_own_pixels_and_are_cut_out(self) -> None:
        with mock.patch("batch.detect", wraps=batch.detect) as detect:
            finds = list(batch.finds([self.wide, self.tall]))
        self.assertEqual([call.args[0].shape for call in detect.call_args_list], [(n, 3, 320, 320) for n in (2, 2, 1)])
        self.assertCountEqual([find[:4] for find in finds],
                              [(video, number, label, box) for video, scenes in ((self.wide, WIDE), (self.tall, TALL))
                               for number, scene in enumerate(scenes) for label, box in scene.items()])
        for find in finds:
            width, height = (64 * side // max(find.box[2:]) for side in find.box[2:])
            wanted = np.zeros((64, 64, 3))
            wanted[32 - height // 2:32 + height // 2, 32 - width // 2:32 + width // 2] = COLOURS[find.label]
            np.testing.assert_allclose(find.picture, wanted, atol=1)

    def test_a_box_that_reaches_into_the_borders_ends_with_the_picture(self) -> None:
        with mock.patch("batch.detect", return_value=[[(0, (10, 0, 50, 320))]]):
            self.assertEqual([find.box for find in batch.finds([self.wide])], [(20, 0, 100, 360)] * len(WIDE))

    def test_the_script_prints_a_line_for_each_find(self) -> None:
        self.assertEqual(self.run_program(sys.executable, batch.__file__, self.tall).stdout,
                         "tall.mkv, frame 1: blue at (13, 101, 32, 32), cut out as (64, 64, 3)\n")

    def test_a_missing_file_is_one_error(self) -> None:
        result = self.run_program(sys.executable, batch.__file__, self.wide, "missing.mkv", status=1)
        self.assertRegex(result.stderr, r"\Aerror: .+\n\Z")


if __name__ == "__main__":
    unittest.main()
