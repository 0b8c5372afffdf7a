"""The commands, and how they print."""
from __future__ import annotations

import collections
import contextlib
import re
from typing import Callable, Iterable, Iterator

import gdb

from .census import Census
from .chains import awaiting_functions, listed_holder_of
from .machines import Place
from .stack import running_chain
from .values import forget
from .variables import AsyncScope, plain_variables


def _print_chain(places: Iterable[Place], indent: str = "") -> None:
    for index, place in enumerate(places):
        print(f"{indent}#{index:<2} {place.function} at {place.file}:{place.line}")


@contextlib.contextmanager
def _in_cxx() -> Iterator[None]:
    """gdb looks names up in the language of the selected frame, which for a hung thread is C."""
    before = gdb.parameter("language")
    gdb.execute("set language c++", to_string=True)
    try:
        yield
    finally:
        gdb.execute(f"set language {before}", to_string=True)


@_in_cxx()
def async_bt(_arguments: str) -> None:
    """Print the async function that is running, then the one that awaits it, and so on."""
    places, word = running_chain(gdb.selected_frame())
    for function in awaiting_functions(word, listed_holder_of) if word >= 0 else ():
        places += function.places()
    _print_chain(places)
    if not places:
        print("No async function is running on this thread.")


@_in_cxx()
def async_tasks(_arguments: str) -> None:
    """Print every chain of async functions, with equal chains counted together.

Those that a thread is running come first. It searches the memory of the process or core file."""
    selected_frame, selected_thread = gdb.selected_frame(), gdb.selected_thread()
    stack_pointers, running = [], []
    try:
        for thread in sorted(gdb.selected_inferior().threads(), key=lambda each: int(each.num)):
            thread.switch()
            stack_pointers.append(int(gdb.newest_frame().read_register("sp")))
            running.append((thread.num, *running_chain(gdb.newest_frame())))
    finally:
        selected_thread.switch()
        selected_frame.select()

    census = Census(stack_pointers)
    shown: list[int] = []
    for number, places, word in running:
        if places:
            outer = list(census.awaiting(word)) if word >= 0 else []
            shown += [word, *(function.frame for function in outer)]
            print(f"Running on thread {number}:")
            _print_chain(places + [place for each in outer for place in each.places()], "  ")
    counts = collections.Counter(tuple(chain) for chain in census.chains(shown))
    for chain, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        print(f"{count} {'chain' if count == 1 else 'chains'}:")
        _print_chain(chain, "  ")
    if census.lacks_debug_information:
        print("Some async functions have no debug information, and are left out. Build with -g.")
    elif not counts and not shown:
        print("No async function is paused.")


def info_locals(arguments: str) -> None:
    """Print the local variables of the selected frame.

Usage: info locals [-q] [-t TYPEREGEXP] [NAMEREGEXP]
In an async function these include its parameters and the locals that are kept in its machine."""
    options = re.fullmatch(r"""(?:(?P<quiet>-q)\s*|-t\s+(?P<type>'[^']*'|"[^"]*"|\S+)\s*)*"""
                           r"(?:--\s*)?(?P<name>.*)", arguments.strip())
    assert options
    frame, scope = gdb.selected_frame(), AsyncScope.selected()
    if frame.function() is None:
        print("No symbol table info available.")
        return
    types, is_empty = (options["type"] or "").strip("'\""), True
    for name, value in scope.variables() if scope else plain_variables(frame):
        if not re.search(options["name"], name):
            continue
        try:
            if isinstance(value, gdb.error):
                raise value
            if not re.search(types, str(value.type)):
                continue
            print(f"{name} = {value.format_string(deref_refs=True)}")
        except gdb.error as error:
            print(f"{name} = <error reading variable {name} ({error})>")
        is_empty = False
    if is_empty and not options["quiet"]:
        print("No matching locals." if types or options["name"] else "No locals.")


def print_value(arguments: str) -> None:
    """Print the value of an expression.

Usage: print [[OPTION]... --] [/FMT] [EXP]
In an async member function, the members of its object are in scope. `help call` lists the options,
and `help x` the formats."""
    start = re.match(r"(-.*?\s--(\s|$))?\s*(/\w*)?", arguments)
    assert start
    expression = arguments[start.end():].strip()
    if scope := AsyncScope.selected():
        expression = scope.translate(expression)
    # `call` is gdb's own `print`, except that it is silent about a value of type void.
    if re.fullmatch(r"\$[^\W\d]\w*", expression):
        value = gdb.parse_and_eval(expression)
        if value.type.code == gdb.TYPE_CODE_VOID:
            print(f"${gdb.add_history(value)} = void")
            return
    gdb.execute(f"call {start[0]} {expression}")


def _add(name: str, action: Callable[[str], None], *kinds: int) -> None:
    class Command(gdb.Command):  # type: ignore[misc]
        __doc__ = action.__doc__

        def invoke(self, arguments: str, _from_tty: bool) -> None:
            forget()
            try:
                action(arguments)
            except (gdb.error, re.error) as error:
                raise gdb.GdbError(str(error)) from error
    Command(name, *kinds)


def add_commands() -> None:
    _add("async-bt", async_bt, gdb.COMMAND_STACK)
    _add("async-tasks", async_tasks, gdb.COMMAND_STACK)
    _add("info locals", info_locals, gdb.COMMAND_STATUS)
    _add("print", print_value, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
