"""Turns every function of a Csmith program async, and awaits its calls.

Csmith's output is regular enough for patterns: only functions are named func_N or safe_*, only
their declarations start a line with `static`, and a definition's brace starts the next line. An
await has unary precedence, and Csmith puts no postfix operator on a call, so a prefix is enough.
"""
import re

_SIGNATURE = re.compile(r"^static (.+?) *\b(func_\d+)\((.*)\)(;|\n\{)", re.MULTILINE)
_MAIN = re.compile(r"^int main \((.*)\)\n\{", re.MULTILINE)
_CALL = re.compile(r"^static .*|\b(?:(func_\d+)|(safe_\w+))(?=\()", re.MULTILINE)
_OPENING = "\n{\n    await fuzz::pause();"


def _await(call: re.Match[str]) -> str:
    if call[1]:
        return f"await {call[1]}"
    return f"await fuzz::paused({call[2]})" if call[2] else call[0]


def _signature(found: re.Match[str]) -> str:
    declaration = f"static fuzz::task<{found[1]}> {found[2]}({found[3]})"
    return f"{declaration};" if found[4] == ";" else f"[[async]] {declaration}{_OPENING}"


def function_names(program: str) -> set[str]:
    """All but main."""
    return set(re.findall(r"\bfunc_\d+", program))


def make_async(program: str) -> str:
    text = _SIGNATURE.sub(_signature, _CALL.sub(_await, program))
    text, mains = _MAIN.subn(rf"[[async]] static fuzz::task<int> async_main(\1){_OPENING}", text)
    if mains != 1 or text.count("[[async]]") != len(function_names(program)) + 1:
        raise ValueError("not every function of the Csmith program was recognised")
    return ('#include "csmith_prelude.hpp"\n' + text
            + "int main(int argc, char* argv[]) { return fuzz::finish(async_main(argc, argv)); }\n")
