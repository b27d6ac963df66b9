#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads a video as NumPy arrays: letterboxed tensors for a model, and HSV frames as OpenCV has them."""
import sys
from pathlib import Path
from typing import Any, Iterator

import gi  # type: ignore
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # type: ignore  # noqa: E402

Box = tuple[int, ...]  # x, y, width, height


def samples(video: Path, conversion: str) -> Iterator[Any]:
    """Yields a Gst.Sample for each frame of `video`, after the elements in `conversion`."""
    Gst.init(None)
    pipeline = Gst.parse_launch("uridecodebin name=source caps=video/x-raw(ANY) expose-all-streams=false"
                                f" ! {conversion} ! appsink name=sink sync=false max-buffers=2")
    pipeline.get_by_name("source").props.uri = video.resolve().as_uri()
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            sample = sink.emit("try-pull-sample", Gst.SECOND // 10)
            if failure := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                raise RuntimeError(failure.parse_error()[0].message)
            if sample:
                yield sample
            elif sink.props.eos:
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


def pixels(sample: Any) -> bytes:
    buffer = sample.get_buffer()
    return bytes(buffer.extract_dup(0, buffer.get_size()))


def tensors(video: Path, size: int = 640) -> Iterator[tuple[NDArray[np.float32], Box]]:
    """Yields 3 x size x size tensors with ImageNet's normalisation, and where the picture lies between the borders."""
    for sample in samples(video, 'clconvertscale mean="<0.485,0.456,0.406>" std="<0.229,0.224,0.225>" ! video/x-raw,'
                                 f"format=RGBP_F32LE,width={size},height={size},pixel-aspect-ratio=1/1"):
        picture = sample.get_buffer().get_custom_meta("GstClPictureMeta").get_structure()
        box = tuple(picture.get_value(field) for field in ("x", "y", "width", "height"))
        yield np.frombuffer(pixels(sample), np.float32).reshape(3, size, size), box


def hsv_frames(video: Path) -> Iterator[NDArray[np.uint8]]:
    """Yields height x width x 3 frames, with hue from 0 to 179."""
    for sample in samples(video, "clcvtcolor ! video/x-raw,format=HSV"):
        caps = sample.get_caps()
        width = caps.get_structure(0).get_value("width")
        yield np.frombuffer(pixels(sample), np.uint8).reshape(-1, width, 3)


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
