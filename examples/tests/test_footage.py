# SPDX-License-Identifier: LGPL-2.1-or-later
"""The recipes on what cameras and editors give. FFmpeg makes the clips and reads the results."""
import json
import shutil
import struct
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from support import FRAMES, SOURCE_DIR, ExampleTest

ORANGE, BLUE = (200, 100, 40), (40, 60, 180)
SD = "-vf scale=out_color_matrix=bt601"
# Of each clip: its name, its size, FFmpeg's options, its shape on the screen, and the frames that each frame gives.
CLIPS = [
    ("pal.ts", "720x576", f"-r 25 {SD},setfield=tff -flags +ilme+ildct -aspect 16:9 -c:v mpeg2video", 16 / 9, 2),
    ("ntsc.avi", "720x480", f"-r 30000/1001 {SD},setfield=bff -aspect 4:3 -pix_fmt yuv411p -c:v dvvideo", 4 / 3, 2),
    ("prores.mov", "320x240", f"{SD},setfield=tff -flags +ildct -pix_fmt yuva444p10le -c:v prores_ks", 4 / 3, 2),
    ("mjpeg.avi", "320x240", "-pix_fmt yuvj422p -c:v mjpeg", 4 / 3, 1),
    ("palette.avi", "320x240", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -c:v png", 4 / 3, 1),
    ("screen.mkv", "333x187", "-pix_fmt bgr0 -c:v ffv1", 333 / 187, 1),
]
HDR_CURVES = ("arib-std-b67", "smpte2084")


@unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
class Footage(ExampleTest):
    def setUp(self) -> None:
        super().setUp()
        self.require("x264enc", "avdec_h264")
        self.run_program(SOURCE_DIR / "tools/extract-recipes", ".")

    def ffmpeg(self, arguments: str) -> None:
        self.run_program("ffmpeg", "-v", "error", "-y", *arguments.split())

    def make_clip(self, name: str, size: str, options: str) -> None:
        """Makes input.mkv, in the container that `name` gives: orange, with a blue quarter at the top left."""
        width, height = map(int, size.split("x"))
        frames = np.full((FRAMES, height, width, 3), ORANGE, np.uint8)
        frames[:, :height // 2, :width // 2] = BLUE
        frames.tofile("clip.rgb")
        rate = options.split()[1] if options.startswith("-r ") else 25
        self.ffmpeg(f"-f rawvideo -pix_fmt rgb24 -s {size} -r {rate} -i clip.rgb {options} {name}")
        Path(name).rename("input.mkv")

    def make_hdr_clip(self, curve: str) -> None:
        """SDR's white is at 203 nits, so clipping there gives the colours back."""
        self.make_clip("hdr.mp4", "320x240",
                       f"-vf format=gbrp,zscale=tin=bt709:pin=bt709:t={curve}:p=bt2020:m=bt2020nc:r=tv:npl=203:agamma=0"
                       f",format=yuv420p10le -color_trc {curve} -color_primaries bt2020 -colorspace bt2020nc"
                       " -c:v libx264 -qp 1")

    def probe(self, name: str) -> Any:
        printed = self.run_program("ffprobe", "-v", "error", "-show_streams", "-of", "json", name).stdout
        return json.loads(printed)["streams"][0]

    def quarters(self, name: str) -> NDArray[np.int_]:
        """Returns frames x 2 x 2 x RGB: the middle of each quarter of the picture as it is stored."""
        stream = self.probe(name)
        width, height = stream["width"], stream["height"]
        self.ffmpeg(f"-noautorotate -i {name} -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int"
                    " -f rawvideo -pix_fmt rgb24 out.rgb")
        frames = np.fromfile("out.rgb", np.uint8).reshape(-1, height, width, 3)
        return frames[:, [height // 4, height * 3 // 4]][:, :, [width // 4, width * 3 // 4]].astype(int)

    def assert_plain_bt709(self, name: str, shape: float) -> None:
        stream = self.probe(name)
        self.assertEqual([stream[key] for key in ("color_space", "color_transfer", "color_primaries")], ["bt709"] * 3)
        self.assertEqual((stream["field_order"], stream["sample_aspect_ratio"]), ("progressive", "1:1"))
        self.assertNotIn("side_data_list", stream)
        self.assertAlmostEqual(stream["width"] / stream["height"], shape, delta=shape / 100)

    def assert_shows(self, name: str, frames: int, wanted: ArrayLike = ((BLUE, ORANGE), (ORANGE, ORANGE))) -> None:
        np.testing.assert_allclose(self.quarters(name), np.tile(wanted, (frames, 1, 1, 1)), atol=6)  # Two lossy codecs

    def test_every_kind_of_clip_becomes_plain_h264(self) -> None:
        for name, size, options, shape, gain in CLIPS:
            with self.subTest(name):
                self.make_clip(name, size, options)
                self.run_program("sh", "-e", "transcode.sh")
                self.assert_plain_bt709("720p.mp4", shape)
                self.assert_shows("720p.mp4", gain * FRAMES)

    def test_a_portrait_clip_comes_out_upright(self) -> None:
        self.make_clip("flat.mp4", "320x240", f"{SD} -pix_fmt yuv420p -c:v libx264")
        # FFmpeg's option for this differs between versions, so the track header's matrix is written here.
        clip = bytearray(Path("input.mkv").read_bytes())
        struct.pack_into(">5i", clip, clip.rindex(b"tkhd") + 44, 0, -0x10000, 0, 0x10000, 0)
        Path("input.mkv").write_bytes(clip)
        self.run_program("sh", "-e", "transcode.sh")
        self.assert_plain_bt709("720p.mp4", 3 / 4)
        self.assert_shows("720p.mp4", FRAMES, ((ORANGE, ORANGE), (BLUE, ORANGE)))

    def test_hdr_becomes_sdr(self) -> None:
        for curve in HDR_CURVES:
            with self.subTest(curve):
                self.make_hdr_clip(curve)
                self.run_program("sh", "-ec", Path("hdr-to-sdr.sh").read_text().replace("bt2390", "clip"))
                self.assert_shows("sdr.mp4", FRAMES)
                # These colours lie below BT.2390's knee, or just above it.
                self.run_program("sh", "-e", "hdr-to-sdr.sh")
                self.assert_plain_bt709("sdr.mp4", 4 / 3)
                np.testing.assert_allclose(self.quarters("sdr.mp4")[:, 0, 0], [BLUE] * FRAMES, atol=6)
                self.run_program("sh", "-e", "transcode.sh")
                self.assert_plain_bt709("720p.mp4", 4 / 3)

    def test_a_snapshot_has_the_colours_of_the_video(self) -> None:
        self.make_clip("hd.mp4", "1280x720", "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_trc bt709"
                       " -color_primaries bt709 -pix_fmt yuv420p -c:v libx264")
        self.run_program("sh", "-e", "snapshot.sh")
        self.assert_shows("snapshot.jpg", 1)


if __name__ == "__main__":
    unittest.main()
