"""Going from a function to the one that awaits it.

A task's frame starts with a word that points to its waiter, which holds the continuation of the
next function; see shared_state.hpp and link.hpp in the runtime.
"""
from __future__ import annotations

import re
from typing import Callable, Iterator, NamedTuple, Optional

import gdb

from .machines import UNKNOWN, Machine, Pause, Place, offset_in_frame
from .tasks import task_reader
from .values import (function_at, name_of, part, read_word, remembered, template_argument,
                     word_size)

TASK_RESUMER = re.compile(r"(void )?movenext::detail::resume_machine<")
STREAM_RESUMER = re.compile(r"(void )?movenext::detail::resume<movenext::detail::stream_frame<")
TAG_MASK, FINISHED, STARTING = 7, 3, 7

# Given the word of a task that has no waiter, gives the `when_all` that holds it, or zero.
HolderFinder = Callable[[int], int]


def stream_word(frame: int, kind: gdb.Type) -> int:
    """The address of the word that holds the waiter of a stream's producer."""
    consumer = frame + part(kind, "consumer_").offset
    if read_word(consumer):
        return consumer
    return read_word(frame + part(kind, "done", "state_").offset)


class FrameKind(NamedTuple):
    machine: Machine
    offset: int
    stream: Optional[gdb.Type]


@remembered
def frame_kind(resumer: int) -> Optional[FrameKind]:
    """The frames that the function at this address resumes."""
    if TASK_RESUMER.match(function_at(resumer)):
        if (machine := template_argument(resumer, "Machine", "machine")) is not None:
            return FrameKind(Machine(machine), offset_in_frame(machine), None)
    elif STREAM_RESUMER.match(function_at(resumer)):
        if (stream := template_argument(resumer, "Frame", "kind")) is not None:
            field = part(stream, "machine_")
            return FrameKind(Machine(field.kind), field.offset, stream)
    return None


class Continuation(NamedTuple):
    function: int
    frame: int

    @staticmethod
    def at(address: int) -> Continuation:
        """Looks inside one that carries async_local values."""
        if "continuation_with_locals" in function_at(read_word(address)):
            address = read_word(address, 1)
        return Continuation(read_word(address), read_word(address, 1))

    def pauses(self) -> list[tuple[Pause, int]]:
        kind = frame_kind(self.function)
        return kind.machine.pauses(self.frame + kind.offset) if kind else []

    def places(self) -> list[Place]:
        return [pause.place() for pause, _ in self.pauses()] or [UNKNOWN]

    def word_address(self) -> int:
        """Zero if it is unknown."""
        kind = frame_kind(self.function)
        if kind is None:
            return 0
        return self.frame if kind.stream is None else stream_word(self.frame, kind.stream)


UNKNOWN_FUNCTION = Continuation(0, 0)


def waiter_in(word_address: int) -> int:
    word = read_word(word_address)
    return 0 if word & TAG_MASK in (FINISHED, STARTING) else word & ~TAG_MASK


def is_link(waiter: int) -> bool:
    return read_word(waiter, 1) - waiter in (0, 1)


def awaiting_functions(word_address: int, holder_of: HolderFinder) -> Iterator[Continuation]:
    """The functions that wait for the task whose word is at this address, one after the other."""
    seen = set()
    while word_address:
        if word_address in seen:
            return
        seen.add(word_address)
        waiter = waiter_in(word_address) if read_word(word_address) else holder_of(word_address)
        if not waiter:
            return
        if is_link(waiter):
            word_address = read_word(waiter + 2 * word_size() + 8)
        elif word_address := (function := Continuation.at(waiter)).word_address():
            if word_address not in seen:
                yield function
    yield UNKNOWN_FUNCTION


def when_all_inputs(link: int, operation: gdb.Type) -> list[int]:
    """The shared states of its tasks. It is the waiter of only one at a time."""
    tasks = part(operation, "inputs", "tasks_")
    read = task_reader(tasks.kind)
    if read is None:
        raise gdb.error(f"{name_of(tasks.kind)} holds no tasks")
    start = link - part(operation, ".*::relay<.*").offset
    return [state for state in read(start + tasks.offset) if state]


def listed_holder_of(word_address: int) -> int:
    """A HolderFinder for the list in gathering.hpp, which optimised programs seldom keep."""
    try:
        entry = gdb.parse_and_eval("'movenext::detail::process_wide::first_gathering'")
    except gdb.error:
        return 0
    while entry:
        operation = template_argument(int(entry["holds_"]), "Operation")
        link = int(entry["operation_"])
        if operation is not None and word_address in when_all_inputs(link, operation):
            return link
        entry = entry["next_"]
    return 0
