"""The gdb command `async-bt`, which shows the chain of async functions that await the current one.

Load it with `source PREFIX/share/movenext/gdb/async_bt.py`. It needs only debug information.

Machines that are running are found on the stack. The outermost of them lives in a task's frame,
whose first word points to the waiter that holds the next machine's continuation; see
shared_state.hpp in the runtime.
"""
from __future__ import annotations

import itertools
import re
from typing import Iterator, NamedTuple, Optional

import gdb

MACHINE_NAME = re.compile(r"(\w+)_machine\w*$")
TASK_RESUMER = re.compile(r"(void )?movenext::detail::resume_machine<")
STREAM_FRAME = re.compile(r"movenext::detail::stream_frame<")
RESUMPTION = re.compile(r"(void )?movenext::(detail::(resume|enter_with_care)|continuation::)")
TAG_MASK, FINISHED = 7, 3


class Place(NamedTuple):
    function: str
    file: str
    line: int


UNKNOWN = Place("??", "??", 0)


def read_word(address: int, index: int = 0) -> int:
    return int(gdb.Value(address).cast(gdb.lookup_type("void").pointer().pointer())[index])


def object_at(address: int, kind: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(kind.pointer()).dereference()


def members_at(address: int, kind: gdb.Type,
               with_bases: bool = False) -> Iterator[tuple[str, gdb.Value]]:
    """The fields of an object, with those of its anonymous unions.

    It never reads the object whole, for gdb warns if it cannot find a dynamic type by its name.
    """
    for field in kind.strip_typedefs().fields():
        if (field.is_base_class and not with_bases) or not hasattr(field, "bitpos"):
            continue
        start = address + field.bitpos // 8
        if not field.name or field.is_base_class:
            yield from members_at(start, field.type, with_bases)
        elif field.type.strip_typedefs().code not in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            yield field.name, object_at(start, field.type)


def members(value: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    return members_at(int(value.address), value.type)


def parts(value: gdb.Value) -> Iterator[gdb.Value]:
    """The bases and fields of an object."""
    return (value[field] for field in value.type.strip_typedefs().fields()
            if hasattr(field, "bitpos"))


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


def frame_machine(frame: int, machine: gdb.Type) -> gdb.Value:
    word_size = gdb.lookup_type("void").pointer().sizeof
    return object_at(frame + max(word_size, machine.alignof), machine)


def fused_callee(machine: gdb.Value) -> Optional[gdb.Value]:
    name = re.compile(rf"awaiter{int(machine['state'])}(_\d*)?")
    awaiter = next((value for field, value in members(machine) if name.fullmatch(field)), None)
    if awaiter is None or "movenext::fused_awaiter<" not in awaiter.type.strip_typedefs().name:
        return None
    kind = awaiter.type.strip_typedefs()
    base = next(field for field in kind.fields() if "::callee<" in field.name)
    holder = dict(members_at(int(awaiter.address) + base.bitpos // 8, base.type))
    if "machine" in holder:
        return holder["machine"]
    return frame_machine(int(holder["frame"]), kind.template_argument(0))


def paused_places(machine: gdb.Value) -> Iterator[Place]:
    callee = fused_callee(machine)
    if callee is not None:
        yield from paused_places(callee)
    yield paused_place(machine)


def task_states(value: gdb.Value) -> Iterator[int]:
    """The shared states of the unfinished tasks in a tuple, a vector, or a class that holds one."""
    kind = value.type.strip_typedefs()
    if (kind.name or "").startswith("movenext::task<"):
        outcome = dict(members(value["local_"]))
        if str(outcome["kind_"]).endswith(("elsewhere", "operation")):
            yield int(outcome["state_"])
    elif re.match(r"std::(\w+::)?vector<", kind.name or ""):
        first, last = itertools.islice(pointers_to(kind.template_argument(0), value), 2)
        for index in range(int(last - first)):
            yield from task_states(first[index])
    elif kind.code == gdb.TYPE_CODE_STRUCT:
        for part in parts(value):
            yield from task_states(part)


def pointers_to(target: gdb.Type, value: gdb.Value) -> Iterator[gdb.Value]:
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_PTR and kind.target().strip_typedefs() == target.strip_typedefs():
        yield value
    elif kind.code == gdb.TYPE_CODE_STRUCT:
        for part in parts(value):
            yield from pointers_to(target, part)


def gathering_of(state: int) -> int:
    """The `when_all` that holds a task but is waiting for another, or zero; see gathering.hpp."""
    try:
        entry = gdb.parse_and_eval("'movenext::detail::process_wide::first_gathering'")
    except gdb.error:
        return 0
    while entry:
        code = function_block(int(entry["holds_"]))
        kind = template_argument(code, "Operation") if code is not None else None
        address = int(entry["operation_"])
        if kind is not None:
            relay = next(base for base in kind.fields() if "::relay<" in base.name)
            inputs = dict(members_at(address - relay.bitpos // 8, kind))["inputs"]
            if state in task_states(inputs["tasks_"]):
                return address
        entry = entry["next_"]
    return 0


def waiter_in(word_address: int) -> int:
    word = read_word(word_address)
    if word == 0:
        return gathering_of(word_address)
    return 0 if word & TAG_MASK == FINISHED else word & ~TAG_MASK


def open_stream(address: int, kind: gdb.Type) -> tuple[gdb.Value, int]:
    """The machine in a stream's frame, and the address of the word that holds its waiter."""
    stream = dict(members_at(address, kind, with_bases=True))
    if "pending_" in stream:
        consumer = int(stream["pending_"]["state_"])
    else:
        word = int(stream["consumer_"].address)
        consumer = word if read_word(word) else 0
    return stream["machine_"], consumer or int(stream["done"]["state_"])


def open_frame(code: gdb.Block, address: int) -> Optional[tuple[gdb.Value, int]]:
    """The same for any frame, given the function that resumes it."""
    if TASK_RESUMER.match(code.function.name):
        return frame_machine(address, template_argument(code, "Machine")), address
    kind = template_argument(code, "Frame")
    return open_stream(address, kind) if kind and STREAM_FRAME.match(kind.name) else None


def awaiting_places(word_address: int) -> Iterator[Place]:
    """The functions that wait for the task whose word is at this address; see link.hpp."""
    seen = set()
    while word_address and word_address not in seen:
        seen.add(word_address)
        waiter = waiter_in(word_address)
        if not waiter:
            return
        code, target = function_block(read_word(waiter)), read_word(waiter, 1)
        if target - waiter in (0, 1):
            word_address = read_word(waiter + gdb.lookup_type("movenext::detail::waiter").sizeof)
            continue
        if code is not None and "continuation_with_locals" in code.function.name:
            code, target = function_block(read_word(target)), read_word(target, 1)
        opened = open_frame(code, target) if code is not None else None
        if opened is None:
            break
        machine, word_address = opened
        yield from paused_places(machine)
    yield UNKNOWN


def name_of(frame: gdb.Frame) -> str:
    function = frame.function()
    return str(function.name) if function else ""


def follows_first_turn(frame: gdb.Frame) -> bool:
    """Whether a machine was started here, or goes on as its awaiter did not pause after all."""
    while (frame := frame.older()) is not None:
        if re.match(r"movenext::(detail::go_on|task_builder<.*>::launch)", name_of(frame)):
            return True
        if not RESUMPTION.match(name_of(frame)):
            break
    return False


def resumed_task(frame: gdb.Frame) -> Optional[int]:
    """If the chain leaves the stack at this frame, the address of the word where it goes on."""
    name = name_of(frame)
    if re.match(r"(void )?movenext::detail::call_for<", name):
        return int(frame.read_var("awaiters")) or None
    is_stream = STREAM_FRAME.match(name) and re.search(r">::run(\(|$)", name)
    if not (is_stream or TASK_RESUMER.match(name)) or follows_first_turn(frame):
        return None
    address = int(frame.read_var("frame"))
    if not is_stream:
        return address
    return open_stream(address, frame.read_var("self").type.target().strip_typedefs())[1]


def places() -> Iterator[Place]:
    frame = gdb.selected_frame()
    while frame is not None:
        word_address = resumed_task(frame)
        if word_address is not None:
            yield from awaiting_places(word_address)
            return
        block = frame.block() if frame.function() else None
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
