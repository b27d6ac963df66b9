# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import unittest

from support import BUILD_DIR, ExampleTest

# Squares of 8 pixels in 70x50: the pixels on both sides of 8 upright and 6 level boundaries are edges.
EDGES = 70 * 50 - (70 - 2 * 8) * (50 - 2 * 6)
EXPECTED = [f"frame {index}: {EDGES} edge pixels" for index in range(5)]


class OwnKernel(ExampleTest):
    def test_counts_the_edges_of_a_chessboard(self) -> None:
        self.assertEqual(self.run_program(BUILD_DIR / "own-kernel").stdout.splitlines(), EXPECTED)

    @unittest.skipIf("CLVIDEO_TEST_DEVICE" in os.environ, "the device shares the host's memory, whatever the schedule")
    def test_downloads_no_frame_from_a_device_with_its_own_memory(self) -> None:
        result = self.run_program(BUILD_DIR / "own-kernel", GST_CL_SCHEDULE="gpu", GST_DEBUG="clvideo:5",
                                  GST_DEBUG_FILE="")
        self.assertEqual(result.stdout.splitlines(), EXPECTED)
        self.assertIn("copy upload", result.stderr)
        self.assertNotIn("copy download", result.stderr)


if __name__ == "__main__":
    unittest.main()
