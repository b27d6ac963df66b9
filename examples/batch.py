#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a detector on several videos in one batch, and cuts what it finds out of the full-size frames."""
import itertools
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Iterator, NamedTuple

import gi  # type: ignore
import numpy as np
from numpy.typing import NDArray

from arrays import Box, picture_meta, pixels, pull, samples

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # type: ignore  # noqa: E402

MODEL_SIZE = 320
CUT_SIZE = 64  # A multiple of 4, so that rows of RGB have no padding
LABELS = ("red", "green", "blue")
SOURCE = ("source-x", "source-y", "source-width", "source-height")


class Find(NamedTuple):
    video: Path
    frame: int
    label: str
    box: Box  # In the video's pixels
    picture: NDArray[np.uint8]  # CUT_SIZE x CUT_SIZE x RGB


def detect(batch: NDArray[np.float32]) -> list[list[tuple[int, Box]]]:
    """Stands in for a model. For each tensor and each of R, G and B, gives the box around the bright pixels."""
    results: list[list[tuple[int, Box]]] = []
    for tensor in batch:
        results.append([])
        for label, plane in enumerate(tensor):
            ys, xs = np.nonzero(plane > 0.5)
            if xs.size:
                results[-1].append((label, (int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1)))
    return results


def to_video(box: Box, tensor: Any) -> Box:
    """Maps a box from a letterboxed tensor back to the frame that the tensor was made of."""
    picture, source = picture_meta(tensor, "x", "y", "width", "height"), picture_meta(tensor, *SOURCE)

    def back(position: int, axis: int) -> int:
        share = (position - picture[axis]) / picture[axis + 2]
        return source[axis] + round(min(max(share, 0), 1) * source[axis + 2])  # A box may reach into the borders.

    left, top = back(box[0], 0), back(box[1], 1)
    return left, top, back(box[0] + box[2], 0) - left, back(box[1] + box[3], 1) - top


class Scaler:
    """A clconvertscale that is fed by hand."""

    def __init__(self, properties: str, pixel_format: str, size: int) -> None:
        self.pipeline = Gst.parse_launch(
            f"appsrc name=source format=time ! clconvertscale {properties} ! video/x-raw,format={pixel_format},"
            f"width={size},height={size},pixel-aspect-ratio=1/1 ! appsink name=sink sync=false")
        self.pipeline.set_state(Gst.State.PLAYING)

    def push(self, buffer: Any, caps: Any) -> None:
        self.pipeline.get_by_name("source").emit("push-sample", Gst.Sample.new(buffer, caps, None, None))

    def close(self) -> None:
        self.pipeline.set_state(Gst.State.NULL)


def cut_out(cutter: Scaler, frame: Any, boxes: list[tuple[int, Box]]) -> list[Any]:
    """Returns a Gst.Sample for each box."""
    # Only a buffer of our own can take metas. This one shares the frame's pixels.
    shared = frame.get_buffer()
    buffer = shared.copy_region(Gst.BufferCopyFlags.MEMORY | Gst.BufferCopyFlags.TIMESTAMPS, 0, shared.get_size())
    for label, box in boxes:
        GstVideo.buffer_add_video_region_of_interest_meta(buffer, LABELS[label], *box).id = label
    cutter.push(buffer, frame.get_caps())
    return [pull(cutter.pipeline) for _ in boxes]


def finds(videos: list[Path]) -> Iterator[Find]:
    """The videos may differ in size, format and length. The batch shrinks as they end."""
    Gst.init(None)
    with ExitStack() as stack:
        scalers = [stack.enter_context(closing(Scaler("", "RGBP_F32LE", MODEL_SIZE))) for _ in videos]
        cutters = [stack.enter_context(closing(Scaler("regions=true", "RGB", CUT_SIZE))) for _ in videos]
        for number, frames in enumerate(itertools.zip_longest(*(samples(video, "identity") for video in videos))):
            playing = [stream for stream, frame in enumerate(frames) if frame]
            # All are pushed before any is pulled, so that the streams are converted at the same time.
            for stream in playing:
                scalers[stream].push(frames[stream].get_buffer(), frames[stream].get_caps())
            tensors = [pull(scalers[stream].pipeline) for stream in playing]
            batch = np.stack([pixels(tensor).view(np.float32).reshape(3, MODEL_SIZE, MODEL_SIZE) for tensor in tensors])

            for stream, tensor, found in zip(playing, tensors, detect(batch)):
                boxes = [(label, to_video(box, tensor)) for label, box in found]
                for cut in cut_out(cutters[stream], frames[stream], boxes):
                    yield Find(videos[stream], number, LABELS[picture_meta(cut, "region-id")[0]],
                               picture_meta(cut, *SOURCE), pixels(cut).reshape(CUT_SIZE, CUT_SIZE, 3))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit("usage: batch.py VIDEO...")
    try:
        for find in finds([Path(name) for name in sys.argv[1:]]):
            print(f"{find.video}, frame {find.frame}: {find.label} at {find.box}, cut out as {find.picture.shape}")
    except RuntimeError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
