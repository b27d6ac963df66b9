#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints how many test cases passed, failed and were skipped in a JUnit report of `meson test`."""
import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags or case.get("status") == "notrun" else "passed"


counts = Counter(map(outcome, ElementTree.parse(sys.argv[1]).iter("testcase")))
print(counts["passed"], counts["failed"], counts["skipped"])
