#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads a video as NumPy arrays: letterboxed tensors for a model, and HSV frames as OpenCV has them.

The arrays are read-only views of GStreamer's buffers, not copies. That needs the package python3-gst-1.0.
"""
import sys
from pathlib import Path
from typing import Any, Iterator

import gi  # type: ignore
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # type: ignore  # noqa: E402

Box = tuple[int, ...]  # x, y, width, height


def pull(pipeline: Any) -> Any:
    """Returns the next Gst.Sample of the appsink named "sink", or None at the end."""
    sink = pipeline.get_by_name("sink")
    while True:
        sample = sink.emit("try-pull-sample", Gst.SECOND // 10)
        if failure := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
            raise RuntimeError(failure.parse_error()[0].message)
        if sample or sink.props.eos:
            return sample


def samples(video: Path, conversion: str) -> Iterator[Any]:
    """Yields a Gst.Sample for each frame of `video`, after the elements in `conversion`."""
    Gst.init(None)
    pipeline = Gst.parse_launch("uridecodebin name=source caps=video/x-raw(ANY) expose-all-streams=false"
                                f" ! {conversion} ! appsink name=sink sync=false max-buffers=2")
    pipeline.get_by_name("source").props.uri = video.resolve().as_uri()
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while sample := pull(pipeline):
            yield sample
    finally:
        pipeline.set_state(Gst.State.NULL)


class Mapping:
    """Keeps a buffer mapped, and out of its pool, for as long as an array looks at it.

    An array made straight from the map's memoryview would not: it would show later frames, or freed memory.
    """

    def __init__(self, buffer: Any) -> None:
        self.buffer = buffer
        self.mapped, self.info = buffer.map(Gst.MapFlags.READ)
        if not self.mapped:
            raise RuntimeError("a frame cannot be mapped")
        self.__array_interface__ = np.frombuffer(self.info.data, np.uint8).__array_interface__

    def __del__(self) -> None:
        if self.mapped:
            self.buffer.unmap(self.info)


def pixels(sample: Any) -> NDArray[np.uint8]:
    """Returns the bytes of a frame where they lie. They stay valid as long as the array, or any view of it."""
    return np.asarray(Mapping(sample.get_buffer()))


def height_and_width(sample: Any) -> tuple[int, int]:
    # What Caps.get_structure() returns differs between versions of the overrides, and VideoInfo does not know HSV.
    caps = Gst.Structure.new_from_string(sample.get_caps().to_string())
    return caps.get_value("height"), caps.get_value("width")


def picture_meta(sample: Any, *fields: str) -> tuple[int, ...]:
    meta = sample.get_buffer().get_custom_meta("GstClPictureMeta").get_structure()
    return tuple(meta.get_value(field) for field in fields)


def tensors(video: Path, size: int = 640) -> Iterator[tuple[NDArray[np.float32], Box]]:
    """Yields 3 x size x size tensors with ImageNet's normalisation, and where the picture lies between the borders."""
    for sample in samples(video, 'clconvertscale mean="<0.485,0.456,0.406>" std="<0.229,0.224,0.225>" ! video/x-raw,'
                                 f"format=RGBP_F32LE,width={size},height={size},pixel-aspect-ratio=1/1"):
        yield pixels(sample).view(np.float32).reshape(3, size, size), picture_meta(sample, "x", "y", "width", "height")


def hsv_frames(video: Path) -> Iterator[NDArray[np.uint8]]:
    """Yields height x width x 3 frames, with hue from 0 to 179."""
    for sample in samples(video, "clcvtcolor ! video/x-raw,format=HSV"):
        yield pixels(sample).reshape(*height_and_width(sample), 3)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: arrays.py VIDEO")
    video = Path(sys.argv[1])
    try:
        for (tensor, box), hsv in zip(tensors(video), hsv_frames(video)):
            print(f"tensor {tensor.shape}, picture at {box}; HSV {hsv.shape}, median hue {np.median(hsv[..., 0]):.0f}")
    except RuntimeError as error:
        sys.exit(f"error: cannot read '{video}': {error}")


if __name__ == "__main__":
    main()
