"""The tasks that an object holds; see outcome.hpp in the runtime."""
from __future__ import annotations

import re
from typing import Callable, Iterable, Iterator

import gdb

from .values import REFERENCES, name_of, part, parts, read_word

# Given an object's address, gives the shared state of each of its tasks, or zero if that holds its
# own outcome. Empty tasks are left out.
TaskReader = Callable[[int], Iterable[int]]


def task_reader(kind: gdb.Type) -> TaskReader | None:
    """For a task, a reference to one, a vector or tuple of them, or the runtime's wrappers."""
    kind = kind.strip_typedefs()
    if kind.code in REFERENCES:
        return _reference_reader(kind.target())
    if name_of(kind).startswith("movenext::task<"):
        return _single_reader(kind)
    if re.match(r"std::(\w+::)?vector<", name_of(kind)):
        return _vector_reader(kind.template_argument(0))
    if kind.code != gdb.TYPE_CODE_STRUCT or not re.match(
            r"movenext::detail::(moved_task|configured_awaiter)<|std::.*(tuple|_Tuple|_Head)",
            name_of(kind)):
        return None
    readers = [(each.offset, read) for each in parts(kind) if (read := task_reader(each.kind))]
    return lambda address: [state for offset, read in readers for state in read(address + offset)]


def _single_reader(task: gdb.Type) -> TaskReader:
    holds, state = part(task, "local_", "kind_"), part(task, "local_", "state_")
    kinds = {each.enumval: each.name.rpartition(":")[2] for each in holds.kind.fields()}

    def read(address: int) -> Iterator[int]:
        held = kinds.get(read_word(address + holds.offset), "nothing")
        if held != "nothing":
            yield read_word(address + state.offset) if held in ("elsewhere", "operation") else 0
    return read


def _reference_reader(target: gdb.Type) -> TaskReader | None:
    read = task_reader(target)
    return (lambda address: read(read_word(address)) if read else ()) if read else None


def _vector_reader(element: gdb.Type) -> TaskReader | None:
    """Both standard libraries start a vector with its two ends."""
    read = task_reader(element)

    def read_all(address: int) -> Iterator[int]:
        for each in range(read_word(address), read_word(address, 1), element.sizeof):
            yield from read(each) if read else ()
    return read_all if read else None
