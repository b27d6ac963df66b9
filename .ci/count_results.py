#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints how many test cases passed, failed and were skipped, from the JSON log of `meson test`."""
import json
import re
import sys

# The line that GoogleTest or unittest prints as a case ends
PASSED = r"^\[       OK \] | \.\.\. ok$"
FAILED = r"^\[  FAILED  \] .* ms\)$| \.\.\. (?:FAIL|ERROR)$"
SKIPPED = r"^\[  SKIPPED \] .* ms\)$| \.\.\. skipped "

passed = failed = skipped = 0
with open(sys.argv[1], errors="replace") as log:
    for program in map(json.loads, log):
        output = program["stdout"] + "\n" + program.get("stderr", "")
        good, bad, left = (len(re.findall(pattern, output, re.MULTILINE)) for pattern in (PASSED, FAILED, SKIPPED))
        # A program with no cases counts as one, and so does a crash or a checker's finding.
        if program["result"] == "SKIP":
            left = max(left, 1)
        elif program["result"] != "OK":
            bad = max(bad, 1)
        elif not re.search(r"^\[==========\]", output, re.MULTILINE) and good + left == 0:
            good = 1
        passed, failed, skipped = passed + good, failed + bad, skipped + left
print(passed, failed, skipped)
