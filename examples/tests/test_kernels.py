# SPDX-License-Identifier: LGPL-2.1-or-later
import shutil
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from support import FRAMES, SOURCE_DIR, ExampleTest, sharpened

WIDTH, HEIGHT, RATE = 37, 22, 4
NOISE = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 4)).astype(np.float64)
COLOUR, ALPHA = NOISE[..., :3], NOISE[..., 3]


class Kernels(ExampleTest):
    def assert_gives(self, kernel: str, parameter: float, wanted: ArrayLike) -> None:
        """Runs the kernel on FRAMES frames of NOISE, as RGBA."""
        shutil.copy(SOURCE_DIR / "examples/kernels" / kernel, ".")
        Path("in.rgba").write_bytes(NOISE.astype(np.uint8).tobytes() * FRAMES)
        self.launch(f"filesrc location=in.rgba ! rawvideoparse format=rgba width={WIDTH} height={HEIGHT}"
                    f" framerate={RATE}/1 ! clkernel location={kernel} parameters=<{parameter}>"
                    " ! filesink location=out.rgba")
        frames = np.fromfile("out.rgba", np.uint8).reshape(FRAMES, HEIGHT, WIDTH, 4)
        np.testing.assert_allclose(frames, np.broadcast_to(np.clip(wanted, 0, 255), frames.shape), atol=0.51)

    def test_sharpen(self) -> None:
        for amount in (0.0, 0.8):
            self.assert_gives("sharpen.cl", amount, np.dstack([sharpened(COLOUR, amount), ALPHA]))

    def test_fade(self) -> None:
        gains = np.minimum(np.arange(FRAMES) / RATE / 0.8, 1)
        self.assert_gives("fade.cl", 0.8, [np.dstack([gain * COLOUR, ALPHA]) for gain in gains])
        self.assert_gives("fade.cl", 0.0, NOISE)

    def test_lens(self) -> None:
        rows, columns = np.arange(HEIGHT), np.arange(WIDTH)
        dx, dy = np.meshgrid(columns - columns.mean(), rows - rows.mean())
        for k in (-0.15, 0.3):  # The second reads beyond the edges.
            scale = 1 + k * (np.hypot(dx, dy) / np.hypot(WIDTH / 2, HEIGHT / 2)) ** 2
            x = np.clip(columns.mean() + dx * scale, 0, WIDTH - 1)
            y = np.clip(rows.mean() + dy * scale, 0, HEIGHT - 1)
            across, down = (np.maximum(1 - abs(at[..., None] - line), 0) for at, line in ((x, columns), (y, rows)))
            self.assert_gives("lens.cl", k, np.einsum("yxj,yxi,jic->yxc", down, across, NOISE))


if __name__ == "__main__":
    unittest.main()
