# SPDX-License-Identifier: LGPL-2.1-or-later
"""Counts the instructions and the spills in the inner loops of the kernels that PoCL has compiled for 64-bit Arm.

Its argument has one of PoCL's cache folders for each headline row. It fails if a loop stores more vectors on the
stack than it is known to.
"""
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

Span = tuple[int, int]  # The addresses of a first and a last instruction

BRANCH = re.compile(r"(?:b(?:\.\w+)?|cbn?z|tbn?z)\s.*?\b([0-9a-f]+) <")
STACK_VECTOR = re.compile(r"(st|ld)u?([rp])\s+q.*\[(?:sp|x29)\b")
VECTOR = re.compile(r"\b[vq]\d+\b")
LEAST_VECTOR_INSTRUCTIONS = 12
# These keep more vectors alive than there are registers. Smaller blocks take more instructions a pixel, and Lab and
# a change of light need several vectors to hide their latency.
KNOWN_SPILLS = {"median-5x5": 17, "median-7x7": 50, "canny": 21, "lab": 35,
                "debayer": 14, "deinterlace": 4, "hdr-to-sdr": 158}


def widened(loop: Span, backward: list[Span]) -> Span:
    """A loop with an early exit branches back in several places. Those branches cross, or go to the same start."""
    for other in backward:
        (first_start, first_end), (second_start, second_end) = sorted([loop, other])
        whole = (first_start, max(first_end, second_end))
        if whole != loop and (first_start == second_start or second_start <= first_end < second_end):
            return widened(whole, backward)
    return loop


def inner_loops(library: Path) -> Iterator[list[str]]:
    """Yields the vector loops that hold no other loop and call nothing. Those that call handle the frame's edges."""
    listing = subprocess.run(["aarch64-linux-gnu-objdump", "-d", "--no-show-raw-insn", library],
                             capture_output=True, text=True, check=True).stdout
    code = {int(address, 16): text for address, text in re.findall(r"^ +([0-9a-f]+):\t(.*)", listing, re.MULTILINE)}
    targets = {address: int(branch[1], 16) for address, text in code.items() if (branch := BRANCH.match(text))}
    backward = [(start, end) for end, start in targets.items() if start <= end]
    for start, end in sorted({widened(loop, backward) for loop in backward}):
        body = [code[address] for address in range(start, end + 4, 4)]
        exits = sum(start <= address < end and not start <= target <= end for address, target in targets.items())
        holds_a_loop = any(start <= other[0] and other[1] <= end and widened(other, backward) != (start, end)
                           for other in backward)
        if (not holds_a_loop and exits <= 1 and not any(text.startswith(("bl", "ret")) for text in body)
                and sum(bool(VECTOR.search(text)) for text in body) >= LEAST_VECTOR_INSTRUCTIONS):
            yield body


def stack_vectors(loop: list[str], direction: str) -> int:
    accesses = (STACK_VECTOR.match(text) for text in loop)
    return sum(2 if access[2] == "p" else 1 for access in accesses if access and access[1] == direction)


def main() -> int:
    status = 0
    print("Each inner loop as instructions/vectors stored on the stack/vectors loaded from it")
    for row in sorted(Path(sys.argv[1]).iterdir()):
        loops = [loop for library in sorted(row.rglob("run.so")) for loop in inner_loops(library)]
        failed = not loops or any(stack_vectors(loop, "st") > KNOWN_SPILLS.get(row.name, 0) for loop in loops)
        counts = (f"{len(loop)}/{stack_vectors(loop, 'st')}/{stack_vectors(loop, 'ld')}" for loop in loops)
        print(f"{row.name:22}", *counts, "FAILED" * failed)
        status |= failed
    return status


if __name__ == "__main__":
    sys.exit(main())
