"""The variables of an async function, as its author sees them."""
from __future__ import annotations

import linecache
import re
from typing import Iterator, Optional

import gdb

from .machines import machine_running_in, notes_of
from .values import REFERENCES, name_of, parts

HELPER_TYPE = re.compile(r"movenext::(gen::\w+_guard<|running_machine$|trace::)")
HELPER_NAME = re.compile(r"(\w+_guard|resumed_at|(awaiter|copy|end|location|members|pending"
                         r"|position|range|result|temp|thrown)\d+)(_\d+)?")
# Literals and the names of members are matched only to be passed over.
WORD = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\bthis\s*->\s*(?P<member>\w+)"""
                  r"|(?:\.|->|::|\$)\s*\w+|\b(?P<name>[^\W\d]\w*)\b(?!\s*::)")


def _is_helper(symbol: gdb.Symbol) -> bool:
    """Whether the tool has added it. If its line is at hand, that settles a doubt."""
    if HELPER_TYPE.match(name_of(symbol.type)):
        return True
    if not HELPER_NAME.fullmatch(symbol.name):
        return False
    return not re.search(rf"\b{symbol.name}\b",
                         linecache.getline(symbol.symtab.fullname(), symbol.line))


def _declared_in(frame: gdb.Frame) -> Iterator[gdb.Symbol]:
    block = frame.block()
    while block is not None:
        yield from (symbol for symbol in block
                    if (symbol.is_variable or symbol.is_constant) and not symbol.is_argument
                    and symbol.addr_class != gdb.SYMBOL_LOC_LABEL)
        block = None if block.function else block.superblock


def _has_member(kind: gdb.Type, name: str) -> bool:
    return any(field.name == name if field.name and not field.is_base_class
               else _has_member(field.type, name) for field in kind.strip_typedefs().fields())


class AsyncScope:
    """What is in scope in the `move_next` of a stack frame."""

    def __init__(self, frame: gdb.Frame, machine: gdb.Type) -> None:
        self._frame = frame
        self._types = {each.name: each.kind for each in parts(machine)}
        self._object: Optional[str] = None
        self._fields: list[tuple[str, str]] = []  # The names and their fields, innermost first.
        line = frame.find_sal().line
        notes = notes_of(machine)
        notes.pop("state", None)
        for field, numbers in sorted(notes.items(), key=lambda note: note[1][:1], reverse=True):
            if not numbers:
                self._object = field
            elif numbers[0] < line <= numbers[1] or numbers[0] == line == numbers[1]:
                self._fields.append((field[:numbers[2]] if numbers[2:] else field, field))

    @staticmethod
    def selected() -> Optional[AsyncScope]:
        try:
            frame = gdb.selected_frame()
            machine = machine_running_in(frame)
        except (gdb.error, RuntimeError):
            return None
        return None if machine is None else AsyncScope(frame, machine)

    def _expression(self, field: str) -> str:
        is_slot = name_of(self._types[field]).startswith("movenext::gen::slot<")
        return f"this->{field}" + (".value" if is_slot else "")

    def variables(self) -> Iterator[tuple[str, gdb.Value | gdb.error]]:
        yield from plain_variables(self._frame, hides_helpers=True)
        for name, field in self._fields:
            try:
                yield name, gdb.parse_and_eval(self._expression(field))
            except gdb.error as error:
                yield name, error

    def _member(self, name: str, is_sure: bool) -> Optional[str]:
        """`is_sure` says that the name can be nothing but a member."""
        if self._object is None:
            return None
        access = self._expression(self._object)
        kind = self._types[self._object]
        if kind.code in (gdb.TYPE_CODE_PTR, *REFERENCES) and _has_member(kind.target(), name):
            return f"{access}->{name}"
        return f"{access}->{name}" if is_sure and name not in self._types else None

    def translate(self, expression: str) -> str:
        """Makes each name in an expression mean what it does in the source."""
        on_stack = {symbol.name for symbol in _declared_in(self._frame)}
        fields = dict(reversed(self._fields))

        def replace(word: re.Match[str]) -> str:
            if word["member"]:
                return self._member(word["member"], True) or word[0]
            name = word["name"]
            if not name or name in on_stack:
                return word[0]
            if name in fields:
                return self._expression(fields[name])
            return self._member(name, False) or name
        return WORD.sub(replace, expression)


def plain_variables(frame: gdb.Frame,
                    hides_helpers: bool = False) -> Iterator[tuple[str, gdb.Value | gdb.error]]:
    for symbol in _declared_in(frame):
        if not (hides_helpers and _is_helper(symbol)):
            try:
                yield symbol.print_name, symbol.value(frame)
            except gdb.error as error:
                yield symbol.print_name, error
