"""Finding every paused function, of which the runtime keeps no list.

Each has given its continuation to someone, so that is somewhere in memory. So are those of
functions that have long ended, and whose frame may have a new owner. The frame has the last word.
"""
from __future__ import annotations

import enum
import re
from typing import Iterable, Iterator, Optional

import gdb

from .chains import (FINISHED, TAG_MASK, TASK_RESUMER, UNKNOWN_FUNCTION, Continuation,
                     awaiting_functions, frame_kind, is_link, waiter_in, when_all_inputs)
from .machines import Place
from .memory import function_pointers, regions
from .slabs import misfits_slab
from .values import function_at, read_word, remembered, template_argument

WHEN_ALL_RELAY = re.compile(
    r"(void )?movenext::detail::relay<movenext::detail::when_all_operation<.*>::call\b")


class Evidence(enum.IntEnum):
    """How sure it is that a continuation belongs to the present owner of its frame."""

    NONE = 0
    LEFT_ON_A_STACK = 1  # An awaiter of the user's has it, or has lost it.
    QUEUED = 2
    HANDED_OVER = 3  # To an awaiter of the user's.
    CONFIRMED = 4  # The awaited task would call it.


def _has_sound_word(function: Continuation) -> bool:
    """A frame that has been freed mostly starts with the address of another."""
    word_address = function.word_address()
    if not word_address or read_word(word_address) & TAG_MASK == FINISHED:
        return False
    waiter = waiter_in(word_address)
    return not waiter or is_link(waiter) or "movenext::" in function_at(read_word(waiter))


def _misfits(function: Continuation) -> bool:
    """Any two saved registers may look like a continuation, and zeros like a paused frame."""
    kind = frame_kind(function.function)
    return kind is None or misfits_slab(function.frame, kind.offset + kind.machine.kind.sizeof)


class Found(enum.Enum):
    """Where a continuation lies. No queue is on a stack, but saved registers are."""

    OFF_STACK = 0
    ON_STACK = 1
    BEYOND_STACK_POINTER = 2


def _evidence(function: Continuation, where: Found) -> Evidence:
    pauses = function.pauses()
    if not pauses or pauses[0][0].callee is not None or not _has_sound_word(function):
        return Evidence.NONE
    if _misfits(function):
        return Evidence.NONE
    pause, operand = pauses[0]
    if pause.tasks is None and not pause.is_yield:
        if where != Found.BEYOND_STACK_POINTER:
            return Evidence.HANDED_OVER
        has_waiter = waiter_in(function.word_address())
        return Evidence.LEFT_ON_A_STACK if has_waiter else Evidence.NONE
    is_ready = pause.is_yield
    for state in pause.tasks(operand) if pause.tasks else ():
        if not state or read_word(state) & TAG_MASK == FINISHED:
            is_ready = True
        elif (waiter := waiter_in(state)) and Continuation.at(waiter) == function:
            return Evidence.CONFIRMED
    return Evidence.QUEUED if is_ready and where == Found.OFF_STACK else Evidence.NONE


@remembered
def _when_all_type(relay_function: int) -> Optional[gdb.Type]:
    is_relay = WHEN_ALL_RELAY.match(function_at(relay_function))
    return template_argument(relay_function, "Owner", "owner") if is_relay else None


class Census:
    def __init__(self, stack_pointers: Iterable[int]) -> None:
        self._paused: dict[int, tuple[Evidence, Continuation]] = {}  # By frame.
        self._holders: dict[int, int] = {}  # The `when_all` of a task, by its word.
        self.lacks_debug_information = False
        red_zone, memory = 128, regions()
        stacks = [(region, pointer - red_zone)
                  for pointer in stack_pointers for region in memory if pointer in region]

        def where(address: int) -> Found:
            return next((Found.ON_STACK if address >= in_use else Found.BEYOND_STACK_POINTER
                         for region, in_use in stacks if address in region), Found.OFF_STACK)
        for address, code in function_pointers(self._is_wanted):
            try:
                if (operation := _when_all_type(code)) is not None:
                    self._consider_when_all(address, operation)
                else:
                    self._consider(Continuation(code, read_word(address, 1)), where(address))
            except (gdb.MemoryError, OverflowError):
                continue

    def _is_wanted(self, code: int) -> bool:
        if frame_kind(code) is not None or _when_all_type(code) is not None:
            return True
        self.lacks_debug_information |= bool(TASK_RESUMER.match(function_at(code)))
        return False

    def _consider(self, function: Continuation, where: Found) -> None:
        best = self._paused.get(function.frame, (Evidence.NONE,))[0]
        if best < Evidence.CONFIRMED and (found := _evidence(function, where)) > best:
            self._paused[function.frame] = found, function

    def _consider_when_all(self, link: int, operation: gdb.Type) -> None:
        if not is_link(link):
            return
        inputs = when_all_inputs(link, operation)
        if any(waiter_in(state) == link for state in reversed(inputs)):
            self._holders.update((state, link) for state in inputs)

    def awaiting(self, word_address: int) -> Iterator[Continuation]:
        return awaiting_functions(word_address, lambda word: self._holders.get(word, 0))

    def chains(self, shown: Iterable[int]) -> Iterator[list[Place]]:
        """Each starts at a function that waits for no other, and whose frame is not `shown`."""
        covered = set(shown)
        functions = [function for _, function in self._paused.values()]
        awaits_another = {next(self.awaiting(function.word_address()), UNKNOWN_FUNCTION).frame
                          for function in functions}
        # What is left at the end are functions that wait for each other.
        for function in sorted(functions, key=lambda each: each.frame in awaits_another):
            if function.frame not in covered:
                chain = [function, *self.awaiting(function.word_address())]
                covered.update(each.frame for each in chain)
                yield [place for each in chain for place in each.places()]
