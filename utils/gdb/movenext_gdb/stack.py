"""The part of a chain that is running, and so is on a thread's stack."""
from __future__ import annotations

import re
from typing import Optional

import gdb

from .chains import TASK_RESUMER, stream_word
from .machines import Place, function_name, machine_running_in

STREAM_RUNNER = re.compile(r"movenext::detail::stream_frame<.*>::run(\(|$)")
RESUMPTION = re.compile(r"(void )?movenext::(detail::(resume|enter_with_care)|continuation::)")
STARTER = re.compile(r"(void )?movenext::(detail::go_on|task_builder<.*>::launch)")


def _name_of(frame: gdb.Frame) -> str:
    function = frame.function()
    return str(function.name) if function else ""


def _is_called(frame: gdb.Frame) -> bool:
    """Whether a machine was started here, or goes on as its awaiter did not pause after all."""
    while (frame := frame.older()) is not None:
        if STARTER.match(_name_of(frame)):
            return True
        if not RESUMPTION.match(_name_of(frame)):
            break
    return False


def _resumed_task(frame: gdb.Frame) -> Optional[int]:
    """If the chain leaves the stack at this frame, the address of the word where it goes on."""
    name = _name_of(frame)
    if re.match(r"(void )?movenext::detail::call_for<", name):
        return int(frame.read_var("awaiters")) or None
    is_stream = STREAM_RUNNER.match(name)
    if not (is_stream or TASK_RESUMER.match(name)) or _is_called(frame):
        return None
    address = int(frame.read_var("frame"))
    return stream_word(address, frame.read_var("self").type.target()) if is_stream else address


def running_chain(frame: Optional[gdb.Frame]) -> tuple[list[Place], int]:
    """The functions from this frame outwards, and the word of the last one's task.

    The word is zero if it is unknown, and negative if the chain ends on the stack.
    """
    places: list[Place] = []
    while frame is not None:
        try:
            if (word_address := _resumed_task(frame)) is not None:
                return places, word_address
        except (gdb.error, ValueError):  # The variable is optimised out.
            return places, 0
        machine = machine_running_in(frame)
        if machine is not None:
            position = frame.find_sal()
            places.append(Place(function_name(machine), position.symtab.filename, position.line))
        frame = frame.older()
    return places, -1
