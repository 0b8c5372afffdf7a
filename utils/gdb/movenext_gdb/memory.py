"""Searching all the writable memory of a process or a core file for pointers to functions."""
from __future__ import annotations

import re
import sys
from typing import Callable, Iterator

import gdb

from .values import byte_order, word_size

CHUNK = 1 << 20
LARGEST_REGION = 1 << 38  # A sanitizer's shadow is larger.


def _ranges(command: str, pattern: str) -> list[range]:
    listing = gdb.execute(command, to_string=True)
    found = re.findall(r"^\s*(0x[0-9a-f]+)[ -]+(0x[0-9a-f]+) " + pattern, listing, re.MULTILINE)
    return sorted({range(int(start, 16), int(end, 16)) for start, end in found},
                  key=lambda each: each.start)


def regions() -> list[range]:
    found = _ranges("info files", r"is load\d+")
    if not found:  # Before version 12, gdb shows no permissions.
        found = _ranges("info proc mappings", r"\s*0x\w+\s+0x\w+(?!\S|\s+[r-]-[x-][ps])")
    return [each for each in found if each.stop - each.start < LARGEST_REGION]


def _chunks() -> Iterator[tuple[int, bytes]]:
    for region in regions():
        for start in range(region.start, region.stop, CHUNK):
            size = min(CHUNK, region.stop - start)
            try:
                chunk = bytes(gdb.selected_inferior().read_memory(start, size))
            except gdb.MemoryError:
                continue
            if chunk != bytes(size):
                yield start, chunk


def function_pointers(is_wanted: Callable[[int], bool]) -> Iterator[tuple[int, int]]:
    """The address and value of each word that points into code, and whose value is wanted."""
    code = _ranges("info files", r"is \.text\b")
    if not code:
        return
    size, lowest, highest = word_size(), code[0].start, code[-1].stop
    for start, chunk in _chunks():
        view = memoryview(chunk)
        words = set(view.cast("Q") if size == 8 else view.cast("I"))
        if byte_order() != sys.byteorder:
            words = {int.from_bytes(word.to_bytes(size, sys.byteorder), byte_order())
                     for word in words}
        near = [word for word in words if lowest <= word < highest]
        for word in sorted(word for each in code for word in near if word in each):
            if not is_wanted(word):
                continue
            needle, offset = word.to_bytes(size, byte_order()), -1
            while (offset := chunk.find(needle, offset + 1)) >= 0:
                if offset % size == 0:
                    yield start + offset, word
