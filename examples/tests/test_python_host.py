# SPDX-License-Identifier: LGPL-2.1-or-later
"""Python loads each library privately, so the order of its imports decides which symbols they bind to."""
import itertools
import sys
import unittest

from support import ExampleTest

IMPORTS = ("import cv2",
           "import gi; gi.require_version('Gst', '1.0'); from gi.repository import Gst; Gst.init(None)",
           "import ctypes; library = ctypes.CDLL('libgstclvideo-1.0.so.0')")

FAILURES = """
pipeline = Gst.parse_launch("videotestsrc ! clmedian device=nonesuch ! fakesink")
pipeline.set_state(Gst.State.PLAYING)
print("bus:", pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR).parse_error()[0].message)
pipeline.set_state(Gst.State.NULL)

class GError(ctypes.Structure):
    _fields_ = [("domain", ctypes.c_uint32), ("code", ctypes.c_int), ("message", ctypes.c_char_p)]

error = ctypes.POINTER(GError)()
library.gst_cl_context_new(b"nonesuch", ctypes.byref(error))
print("call:", error.contents.message.decode())
"""


class PythonHost(ExampleTest):
    def test_errors_are_reported_in_any_order_of_loading(self) -> None:
        for imports in itertools.permutations(IMPORTS):
            with self.subTest(imports):
                # Drivers that throw exceptions of their own have the same trouble, as docs/troubleshooting.md says.
                script = "\n".join(imports) + FAILURES
                output = self.run_program(sys.executable, "-c", script, OCL_ICD_VENDORS="pocl.icd").stdout
                self.assertRegex(output, "bus: No OpenCL device matches .*\ncall: No OpenCL device matches")


if __name__ == "__main__":
    unittest.main()
