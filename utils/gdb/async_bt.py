"""The gdb command `async-bt`, which shows the chain of async functions that await the current one.

Load it with `source PREFIX/share/movenext/gdb/async_bt.py`. It needs only debug information.

Machines that are running are found on the stack. The outermost of them lives in a task's frame,
whose first word points to the waiter that holds the next machine's continuation; see
shared_state.hpp in the runtime.
"""
from __future__ import annotations

import re
from typing import Iterator, NamedTuple, Optional

import gdb

MACHINE_NAME = re.compile(r"(\w+)_machine\w*$")
TAG_MASK, FINISHED = 7, 3


class Place(NamedTuple):
    function: str
    file: str
    line: int


def read_word(address: int, index: int = 0) -> int:
    return int(gdb.Value(address).cast(gdb.lookup_type("void").pointer().pointer())[index])


def object_at(address: int, kind: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(kind.pointer()).dereference()


def members(value: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    """The fields of an object, with those of its anonymous unions."""
    for field in value.type.strip_typedefs().fields():
        if not field.name:
            yield from members(value[field])
        elif not field.is_base_class and hasattr(field, "bitpos"):
            yield field.name, value[field]


def function_block(pc: int) -> Optional[gdb.Block]:
    """The function that holds the code, and not one that is inlined there."""
    block = gdb.block_for_pc(pc)
    while block is not None and block.superblock is not None and not block.superblock.is_static:
        block = block.superblock
    return block


def template_argument(block: gdb.Block, name: str) -> Optional[gdb.Type]:
    symbol = gdb.lookup_symbol(name, block)[0]
    return symbol.type.strip_typedefs() if symbol else None


def machine_of(block: gdb.Block) -> Optional[gdb.Type]:
    """The machine whose `move_next` this is."""
    if block.function is None or "move_next" not in block.function.name:
        return None
    this = next((symbol for symbol in block if symbol.name == "this"), None)
    kind = this.type.target().unqualified() if this else None
    return kind if kind and MACHINE_NAME.search(kind.name or "") else None


def function_name(machine: gdb.Type) -> str:
    found = MACHINE_NAME.search(machine.name)
    return found[1] if found else str(machine.name)


def enclosing_blocks(pc: int) -> Iterator[gdb.Block]:
    block = gdb.block_for_pc(pc)
    while block is not None and not block.is_static:
        yield block
        block = block.superblock


def find_move_next(machine: gdb.Type) -> Optional[gdb.Block]:
    try:
        candidates = gdb.decode_line(f"{machine.name.rpartition(':')[2]}::move_next")[1] or ()
    except gdb.error:
        return None
    blocks = (block for candidate in candidates for block in enclosing_blocks(candidate.pc))
    return next((block for block in blocks if machine_of(block) == machine), None)


def paused_place(machine: gdb.Value) -> Place:
    """A machine in state N is at the label `resumeN`, which has the line of its await."""
    kind = machine.type.strip_typedefs()
    body = find_move_next(kind)
    if body is None:
        return Place(function_name(kind), "??", 0)
    label = re.compile(rf"resume{int(machine['state'])}(_\d*)?")
    table = body.function.symtab
    symbols = (symbol for entry in table.linetable() if body.start <= entry.pc < body.end
               for block in enclosing_blocks(entry.pc) if block.start >= body.start
               for symbol in block)
    found = next((symbol for symbol in symbols if label.fullmatch(symbol.name)), body.function)
    return Place(function_name(kind), table.filename, found.line)


def frame_machine(frame: int, frame_type: gdb.Type) -> gdb.Value:
    machine = frame_type.template_argument(1)
    word_size = gdb.lookup_type("void").pointer().sizeof
    return object_at(frame + max(word_size, machine.alignof), machine)


def fused_callee(machine: gdb.Value) -> Optional[gdb.Value]:
    name = re.compile(rf"awaiter{int(machine['state'])}(_\d*)?")
    awaiter = next((value for field, value in members(machine) if name.fullmatch(field)), None)
    if awaiter is None or "movenext::fused_awaiter<" not in awaiter.type.strip_typedefs().name:
        return None
    holder = dict(members(awaiter["callee_"]))
    if "machine" in holder:
        return holder["machine"]
    kind = awaiter.type.strip_typedefs().template_argument(0)
    return object_at(int(holder["frame"]) + max(holder["frame"].type.sizeof, kind.alignof), kind)


def paused_places(machine: gdb.Value) -> Iterator[Place]:
    callee = fused_callee(machine)
    if callee is not None:
        yield from paused_places(callee)
    yield paused_place(machine)


def awaiting_places(frame: int) -> Iterator[Place]:
    """The functions that wait for the task whose frame is at this address."""
    seen = set()
    while frame and frame not in seen:
        seen.add(frame)
        word = read_word(frame)
        if word <= TAG_MASK or word & TAG_MASK == FINISHED:
            return
        waiter = word & ~TAG_MASK
        code, target = function_block(read_word(waiter)), read_word(waiter, 1)
        if code is not None and "continuation_with_locals" in code.function.name:
            code, target = function_block(read_word(target)), read_word(target, 1)
        frame_type = template_argument(code, "Frame") if code is not None else None
        if frame_type is None or "task_frame<" not in frame_type.name:
            return
        yield from paused_places(frame_machine(target, frame_type))
        frame = target


def places() -> Iterator[Place]:
    frame = gdb.selected_frame()
    while frame is not None:
        function = frame.function()
        name = function.name if function else ""
        if name.startswith("movenext::detail::task_frame<") and re.search(r">::run(\(|$)", name):
            yield from awaiting_places(int(frame.read_var("frame")))
            return
        block = frame.block() if function else None
        while block is not None and block.function is None:
            block = block.superblock
        machine = machine_of(block) if block is not None else None
        if machine is not None:
            position = frame.find_sal()
            yield Place(function_name(machine), position.symtab.filename, position.line)
        frame = frame.older()


class AsyncBacktrace(gdb.Command):  # type: ignore[misc]
    """Print the async function that is running, then the one that awaits it, and so on."""

    def __init__(self) -> None:
        super().__init__("async-bt", gdb.COMMAND_STACK)

    def invoke(self, _arguments: str, _from_tty: bool) -> None:
        count = 0
        try:
            for place in places():
                print(f"#{count:<2} {place.function} at {place.file}:{place.line}")
                count += 1
        except gdb.error as error:
            raise gdb.GdbError(f"async-bt cannot go on: {error}") from error
        if count == 0:
            print("No async function is running on this thread.")


AsyncBacktrace()
