"""Reading objects by address and type.

Nothing here reads an object whole, for gdb warns if it cannot find a dynamic type by its name.
"""
from __future__ import annotations

import functools
import re
from typing import Any, Callable, Iterator, NamedTuple, Optional, TypeVar, cast

import gdb

Function = TypeVar("Function", bound=Callable[..., Any])
PAGE = 4096
REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)

_caches: list[Any] = []


def remembered(function: Function) -> Function:
    """Keeps a function's results until `forget`, which each command calls first."""
    _caches.append(functools.lru_cache(maxsize=None)(function))
    return cast(Function, _caches[-1])


def forget() -> None:
    for cache in _caches:
        cache.cache_clear()


@remembered
def word_size() -> int:
    return int(gdb.lookup_type("void").pointer().sizeof)


@remembered
def byte_order() -> Any:
    return "big" if "big endian" in gdb.execute("show endian", to_string=True) else "little"


@remembered
def _page(number: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(number * PAGE, PAGE))


def _read(address: int, size: int) -> bytes:
    number, offset = divmod(address, PAGE)
    try:
        return _page(number)[offset:offset + size]
    except gdb.MemoryError:  # A core file may have only part of a page.
        return bytes(gdb.selected_inferior().read_memory(address, size))


def read_word(address: int, index: int = 0) -> int:
    size = word_size()
    return int.from_bytes(_read(address + index * size, size), byte_order())


def read_int(address: int) -> int:
    return int.from_bytes(_read(address, 4), byte_order(), signed=True)


def name_of(kind: gdb.Type) -> str:
    return str(kind.strip_typedefs().name or "")


class Part(NamedTuple):
    """A base or a field."""

    name: str
    offset: int
    kind: gdb.Type


def parts(kind: gdb.Type, offset: int = 0) -> Iterator[Part]:
    """The bases and fields of a class, with those of its anonymous unions."""
    for field in kind.strip_typedefs().fields():
        if getattr(field, "bitpos", None) is None:
            continue
        start = offset + field.bitpos // 8
        if field.name:
            yield Part(field.name, start, field.type.strip_typedefs())
        else:
            yield from parts(field.type, start)


def inherited_parts(kind: gdb.Type, offset: int = 0) -> Iterator[Part]:
    """The same, and then the parts of its bases."""
    yield from parts(kind, offset)
    for field in kind.strip_typedefs().fields():
        if field.is_base_class and field.bitpos is not None:
            yield from inherited_parts(field.type, offset + field.bitpos // 8)


def part(kind: gdb.Type, *path: str) -> Part:
    """Follows the names, each a regular expression, down from a class."""
    found = Part("", 0, kind)
    for name in path:
        inside = inherited_parts(found.kind, found.offset)
        next_part = next((each for each in inside if re.fullmatch(name, each.name)), None)
        if next_part is None:
            raise gdb.error(f"{name_of(found.kind)} has no member {name}")
        found = next_part
    return found


def function_block(pc: int) -> Optional[gdb.Block]:
    """The function that holds the code, and not one that is inlined there."""
    block = gdb.block_for_pc(pc)
    while block is not None and block.superblock is not None and not block.superblock.is_static:
        block = block.superblock
    return block if block is not None and block.function is not None else None


def template_argument(pc: int, name: str, variable: str = "") -> Optional[gdb.Type]:
    """gdb loses those of a function that has also been inlined, but not a `variable` that points
    or refers to such an object."""
    block = function_block(pc)
    if block is None:
        return None
    for symbol in block:
        if symbol.name == variable:
            return symbol.type.strip_typedefs().target().strip_typedefs().unqualified()
    symbol = gdb.lookup_symbol(name, block)[0]
    return symbol.type.strip_typedefs() if symbol else None


@remembered
def function_at(address: int) -> str:
    """The name of the function that starts there, if any. It loads no debug information."""
    answer = gdb.execute(f"with print demangle on -- info symbol {address}", to_string=True)
    found = re.match(r"(.*?)( \+ \d+)? in section \.text", answer)
    return found[1] if found and not found[2] else ""
