"""Where a frame cannot be; see frame_depot.hpp in the runtime."""
from __future__ import annotations

import gdb

from .values import read_word

SLAB_SIZE, SLABS_IN_CHUNK, LARGEST_BLOCK = 16 * 1024, 64, 2048
HEADER_SIZE = 64


def misfits_slab(frame: int, least_size: int) -> bool:
    """Whether it is in a slab of the pool, but not at the start of a block that is large enough."""
    offset = frame % SLAB_SIZE
    slab = frame - offset
    try:
        chunk, size = read_word(slab), read_word(slab, 1)
    except gdb.MemoryError:
        return False
    if not (0 < slab - chunk <= (SLABS_IN_CHUNK + 1) * SLAB_SIZE and 0 < size <= LARGEST_BLOCK):
        return False
    return size < least_size or (offset - HEADER_SIZE) % size != 0
