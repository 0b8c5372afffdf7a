#!/usr/bin/python3
"""Compiles a source to an object file in which nearly every function pauses at every step.

A program that is linked with it must do what it did. The marked and the lowered text are left
beside the object file.
"""
import argparse
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from marking import ParseError, mark

ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    pass


def run(*command: str | Path, cwd: Path | None = None, **environment: str) -> str:
    """Returns the command's standard output."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=cwd,
                          env={**os.environ, **environment})
    if done.returncode:
        raise Failure(f"{' '.join(map(str, command))} gave status {done.returncode}:\n"
                      f"{done.stdout}{done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Compiler:
    tool: str
    cxx: str
    flags: Sequence[str]

    def asyncify(self, source: Path, output: Path, left_plain: Collection[str]) -> Counter[str]:
        """Returns the numbers of what was marked and fused."""
        flags = [*self.flags, "-w", f"-I{ROOT}/runtime/include", f"-iquote{source.parent}"]
        marked = mark(source, flags, left_plain)
        text, lowered = output.with_suffix(".async.cpp"), output.with_suffix(".lowered.cpp")
        text.write_bytes(marked.text)
        run(self.tool, text, "-w", "-o", lowered, "--", *flags, "-ferror-limit=0")
        run(self.cxx, *flags, "-c", lowered, "-o", output)
        return Counter(functions=marked.functions, unfit=marked.unfit, awaits=marked.awaits,
                       fused=lowered.read_bytes().count(b"::fused_awaiter<"))


def describe(counts: Counter[str]) -> str:
    return (f"{counts['functions']} async functions, {counts['unfit']} unfit;"
            f" {counts['awaits']} awaits, {counts['fused']} fused")


def add_compiler_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tool", default=str(ROOT / "build/bin/movenext"),
                        help="the movenext program (default: the one in build/bin)")
    parser.add_argument("--cxx", default="g++", help="the compiler (default: g++)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_options(parser)
    parser.add_argument("--plain", action="append", default=[], metavar="NAME",
                        help="leave the functions or classes of this name as they are")
    parser.add_argument("source", type=Path)
    parser.add_argument("object", type=Path)
    parser.add_argument("flags", nargs="*", help="the compiler's, after --")
    arguments = parser.parse_args()
    compiler = Compiler(arguments.tool, arguments.cxx, arguments.flags)
    counts = compiler.asyncify(arguments.source.resolve(), arguments.object, arguments.plain)
    print(describe(counts))


if __name__ == "__main__":
    try:
        main()
    except (Failure, ParseError, OSError) as error:
        sys.exit(f"error: {error}")
