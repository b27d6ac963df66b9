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
        for (width, height), shape in {(97, 65): (64, 96), (3, 1): (16, 48)}.items():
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
        Path("link.mkv").symlink_to(video)
        for name in ("./in.mkv", "link.mkv", video.resolve().as_uri()):
            self.assertIn("overwrite", self.run_program(TRANSCODE, name, "in.mkv", status=1).stderr)
            self.assertEqual(video.read_bytes(), before)

    def test_a_failed_run_leaves_an_older_output_as_it_was(self) -> None:
        video = self.make_video("in.mkv", "red")
        Path("out.mp4").write_text("older")
        for name, filters in (("missing.mp4", "clmedian"), ("in.mkv", "identity error-after=4")):
            self.run_program(TRANSCODE, name, "out.mp4", filters, status=1)
            self.assertEqual(Path("out.mp4").read_text(), "older")
            self.assertCountEqual(Path().iterdir(), [video, Path("out.mp4")])

    def test_a_whole_output_replaces_an_older_one_through_a_link_and_keeps_its_mode(self) -> None:
        Path("older.mp4").touch(0o600)
        Path("out.mp4").symlink_to("older.mp4")
        self.run_program(TRANSCODE, self.make_video("in.mkv", "red"), "out.mp4")
        self.assertEqual(len(self.read_luma("older.mp4")), FRAMES)
        self.assertEqual(Path("older.mp4").stat().st_mode & 0o777, 0o600)

    def test_ntsc_with_486_interlaced_rows_plays(self) -> None:
        self.launch(f"videotestsrc num-buffers={FRAMES} pattern=white ! video/x-raw,format=UYVY,width=720,height=486,"
                    "interlace-mode=interleaved ! matroskamux ! filesink location=in.mkv")
        self.run_program(TRANSCODE, "in.mkv", "out.mp4")
        luma = self.read_luma("out.mp4")
        self.assertEqual(len(luma), 2 * FRAMES, "a frame for each field")
        self.assertGreater(luma.min(), 230)

    def test_a_gif_gives_an_error_and_does_not_spin(self) -> None:
        header = "474946383961 1000 1000 80 00 00 000000 ffffff"
        frame = "21f904 00 0a00 00 00 2c 0000 0000 0100 0100 00 02 02 4401 00"
        Path("in.gif").write_bytes(bytes.fromhex(header + frame * 9 + "3b"))
        self.assertIn("cannot transcode", self.run_program("timeout", "-sKILL", "60", TRANSCODE, "in.gif", "out.mp4",
                                                           status=1).stderr)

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
