# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import unittest

from support import BUILD_DIR, ExampleTest

# 127.5 is exact for the last saturation, and may round either way.
EXPECTED = (r"\Ahue 0, saturation 255, value 255\nhue 60, saturation 255, value 128\n"
            r"hue 120, saturation 12[78], value 200\n\Z")


class OwnFrames(ExampleTest):
    def test_converts_the_colours_that_it_painted(self) -> None:
        self.assertRegex(self.run_program(BUILD_DIR / "own-frames").stdout, EXPECTED)

    @unittest.skipIf("CLVIDEO_TEST_DEVICE" in os.environ, "the device shares the host's memory, whatever the schedule")
    def test_uploads_no_frame_to_a_device_with_its_own_memory(self) -> None:
        result = self.run_program(BUILD_DIR / "own-frames", GST_CL_SCHEDULE="gpu", GST_DEBUG="clvideo:5",
                                  GST_DEBUG_FILE="")
        self.assertRegex(result.stdout, EXPECTED)
        self.assertEqual(result.stderr.count("copy download"), 3)
        self.assertNotIn("copy upload", result.stderr)

    def test_a_missing_device_is_one_error(self) -> None:
        result = self.run_program(BUILD_DIR / "own-frames", status=1, GST_CL_DEVICE="no such device")
        self.assertRegex(result.stderr, r"\Aerror: No OpenCL device matches")


if __name__ == "__main__":
    unittest.main()
