"""What the debug information says of a machine; see gen/debug_notes.hpp in the runtime."""
from __future__ import annotations

import os
import re
from typing import NamedTuple, Optional

import gdb

from .tasks import TaskReader, task_reader
from .values import name_of, part, parts, read_int, read_word, remembered, word_size

MACHINE_NAME = re.compile(r"(\w+)_machine\w*$")
# The awaiter of a call that was to be fused, but whose header has no companion.
RELAY = "movenext::fused_awaiter<movenext::detail::task_relay<"
NOTE = re.compile(r"void (\w+)\(movenext::gen::note<([\d, ]*)>\)")


class Place(NamedTuple):
    function: str
    file: str
    line: int


UNKNOWN = Place("??", "??", 0)


def function_name(machine: gdb.Type) -> str:
    found = MACHINE_NAME.search(name_of(machine))
    return found[1] if found else name_of(machine)


def machine_running_in(frame: gdb.Frame) -> Optional[gdb.Type]:
    """The machine whose `move_next` this is."""
    block = frame.block() if frame.function() else None
    while block is not None and block.function is None:
        block = block.superblock
    if block is None or "move_next" not in block.function.name:
        return None
    this = next((symbol for symbol in block if symbol.name == "this"), None)
    kind = this.type.target().unqualified() if this else None
    return kind if kind is not None and MACHINE_NAME.search(name_of(kind)) else None


def notes_of(machine: gdb.Type) -> dict[str, list[int]]:
    """By field. Only `ptype` shows member functions, and it cannot be given a local type's name."""
    fields = {each.name for each in parts(machine)}
    text = ""
    for base in machine.fields():
        if base.is_base_class and re.search(r"_notes(_\d+)?$", name_of(base.type)):
            gdb.set_convenience_variable("_movenext", gdb.Value(0).cast(base.type.pointer()))
            text = gdb.execute("ptype/rM *$_movenext", to_string=True)
    return {name if name in fields else name.removeprefix("movenext_"):
            [int(number) for number in re.findall(r"\d+", numbers)]
            for name, numbers in NOTE.findall(text)}


def _file_key(name: str) -> int:
    key = 2166136261
    for byte in os.fsencode(name):
        key = (key ^ byte) * 16777619 % 2**32
    return key >> 1


@remembered
def _files_by_key() -> dict[int, set[str]]:
    files: dict[int, set[str]] = {}
    listing = gdb.execute("with style enabled off -- info sources", to_string=True)
    for path in set(re.split(r", |\n", listing)):
        files.setdefault(_file_key(os.path.basename(path)), set()).add(path)
    return files


@remembered
def _file_name(key: int, line: int) -> str:
    """The one file of that name with code on the line, or else the name alone."""
    paths = _files_by_key().get(key)
    if not paths:
        return "??"
    name = os.path.basename(min(paths))
    try:
        matches = gdb.decode_line(f"'{name}':{line}")[1] or ()
    except gdb.error:
        return name
    tables = {each.symtab.fullname(): each.symtab for each in matches if each.pc}
    return str(tables.popitem()[1].filename) if len(tables) == 1 else name


def offset_in_frame(machine: gdb.Type) -> int:
    return max(word_size(), int(machine.alignof))


class Pause:
    """One await of a machine."""

    def __init__(self, machine: Machine, state: int) -> None:
        self._machine, self._state = machine, state
        self.tasks: Optional[TaskReader] = None  # If it awaits a task. It takes `offset`.
        self.offset = 0
        self.callee: Optional[Machine] = None  # If it is fused. That too is at `offset`,
        self.is_indirect = False  # or else the address of its frame is.
        self.is_yield = False
        name = re.compile(rf"awaiter{state}(_\d*)?")
        for field in parts(machine.kind):
            if not name.fullmatch(field.name):
                continue
            if name_of(field.kind).startswith(RELAY):
                operand = part(field.kind, ".*::callee<.*", "machine", "awaiter", "operand")
                self.offset, self.tasks = field.offset + operand.offset, task_reader(operand.kind)
            elif name_of(field.kind).startswith("movenext::fused_awaiter<"):
                holder = part(field.kind, ".*::callee<.*", "machine|frame")
                self.offset, self.is_indirect = field.offset + holder.offset, holder.name == "frame"
                self.callee = Machine(field.kind.template_argument(0))
            elif name_of(field.kind).startswith("movenext::awaiter_for<"):
                operand = part(field.kind, "operand")
                self.offset, self.tasks = field.offset + operand.offset, task_reader(operand.kind)
                self.is_yield = name_of(operand.kind) == "movenext::schedule_awaiter"

    def place(self) -> Place:
        machine = self._machine
        if machine.file is None:
            return Place(machine.name, "??", 0)
        line = machine.lines[self._state]
        return Place(machine.name, _file_name(machine.file, line), line)


class Machine:
    """The type of a machine."""

    def __init__(self, kind: gdb.Type) -> None:
        self.kind, self.name = kind.strip_typedefs(), function_name(kind)
        numbers = notes_of(self.kind).get("state")
        self.file, self.lines = (numbers[0], numbers[1:]) if numbers else (None, [])
        self._pauses: dict[int, Pause] = {}

    def _pause(self, state: int) -> Optional[Pause]:
        if state < 0 or (self.file is not None and state >= len(self.lines)):
            return None
        if state not in self._pauses:
            self._pauses[state] = Pause(self, state)
        return self._pauses[state]

    def pauses(self, address: int) -> list[tuple[Pause, int]]:
        """Where the machine at the address has paused, after the callees that are fused into it.

        Each comes with the address of its operand or callee. There are none if it is not paused.
        """
        found: list[tuple[Pause, int]] = []
        machine: Optional[Machine] = self
        while machine is not None and (pause := machine._pause(read_int(address))):
            address += pause.offset
            found.insert(0, (pause, address))
            machine = pause.callee
            if machine is not None and pause.is_indirect:
                if not (frame := read_word(address)):
                    break
                address = frame + offset_in_frame(machine.kind)
        return found
