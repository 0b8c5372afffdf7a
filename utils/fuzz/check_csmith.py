#!/usr/bin/env python3
"""Checks that Csmith programs keep their checksums when every function is async.

A seed is replaced by the next if its program is trivial or huge, is not valid C++, or does not
finish quickly; or if a checksum differs and the compilers disagree on the original's too. The
compiler and the use of fusion depend on the seed alone.
"""
import argparse
import itertools
import shlex
import sys
from collections import Counter
from pathlib import Path

from commands import COMPILERS, HERE, STANDARD, Failure, add_tool_options, run, work_directory
from csmith_rewrite import function_names, make_async
from toolchain import Toolchain

CSMITH = ("csmith", "--lang-cpp", "--cpp11", "--concise", "--max-funcs", "5",
          "--max-block-depth", "3", "--max-array-dim", "2", "--max-array-len-per-dim", "4")
MIN_FUNCTIONS, MAX_BYTES = 2, 25_000
SECONDS_FOR_ORIGINAL, SECONDS_FOR_LOWERED = 0.5, 120
MAX_SKIPS_IN_A_ROW = 100


class Skip(Exception):
    """The seed's program is of no use, for the reason given."""


class Checker:
    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        self.tool: str = arguments.tool
        self.compilers: list[str] = arguments.cxx or list(COMPILERS)
        self.work = work
        # Csmith writes C's initialisers, which narrow.
        self.flags = ("-w", "-Wno-narrowing", f"-I{arguments.include}",
                      f"-I{arguments.csmith_include}")
        self.totals: Counter[str] = Counter()
        self._toolchains: dict[str, Toolchain] = {}

    def _toolchain(self, cxx: str) -> Toolchain:
        if cxx not in self._toolchains:
            work = self.work / f"toolchain{len(self._toolchains)}"
            self._toolchains[cxx] = Toolchain(cxx, self.flags, "csmith_prelude.hpp", work)
        return self._toolchains[cxx]

    def _original(self, seed: int, cxx: str) -> tuple[str, str]:
        """Returns the program, and its checksum after each global variable."""
        text = run("csmith", *CSMITH, "--seed", str(seed), cwd=self.work).stdout
        if len(function_names(text)) < MIN_FUNCTIONS:
            raise Skip("trivial")
        if len(text) > MAX_BYTES:
            raise Skip("too large")
        source, program = self.work / "original.cpp", self.work / "original"
        source.write_text(text)
        try:
            # The tool parses with Clang, so the program must be valid for Clang too.
            run("check", "clang++-22", STANDARD, *self.flags, "-fsyntax-only", source)
            run("build", cxx, STANDARD, *self.flags, source, "-o", program)
        except Failure as failure:
            raise Skip("not C++") from failure
        try:
            return text, run("run", program, "1", timeout=SECONDS_FOR_ORIGINAL).stdout
        except Failure as failure:
            raise Skip("did not finish") from failure

    def check(self, seed: int) -> None:
        cxx = self.compilers[seed % len(self.compilers)]
        original, expected = self._original(seed, cxx)
        source, lowered = self.work / "async.cpp", self.work / "lowered.cpp"
        program = self.work / "lowered"
        text = make_async(original)
        source.write_text(text)
        run("lower", self.tool, source, "-o", lowered, *["--no-fusion"] * (seed % 3 == 0),
            "--", STANDARD, f"-I{HERE}", *self.flags)
        self._toolchain(cxx).build("build", lowered, program)
        done = run("run", program, "1", timeout=SECONDS_FOR_LOWERED)
        if "checksum = " not in expected or done.stdout != expected:
            if any(self._original(seed, other)[1] != expected for other in self.compilers):
                raise Skip("compilers disagree")
            pairs = itertools.zip_longest(done.stdout.splitlines(), expected.splitlines())
            raise Failure("compare", next((f"{found!r} should be {wanted!r}"
                                           for found, wanted in pairs if found != wanted),
                                          "no checksum"))
        if int(done.stderr) == 0:
            raise Failure("run", "the program never paused")
        self.totals.update(functions=text.count("[[async]]"), awaits=text.count("await "),
                           pauses=int(done.stderr))


def reproducer(seed: int, arguments: argparse.Namespace) -> str:
    return shlex.join([sys.executable, sys.argv[0], "--tool", arguments.tool,
                       "--include", str(arguments.include),
                       "--csmith-include", str(arguments.csmith_include),
                       *(f"--cxx={cxx}" for cxx in arguments.cxx or []),
                       "--seed", str(seed), "--keep", f"csmith{seed}"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tool_options(parser)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="how many programs to check")
    parser.add_argument("--cxx", action="append",
                        help=f"a compiler; several take turns (default: {' and '.join(COMPILERS)})")
    parser.add_argument("--csmith-include", type=Path, default=Path("/usr/include/csmith"),
                        help="the directory of csmith.h")
    arguments = parser.parse_args()
    if arguments.count < 1 or arguments.seed < 0:
        parser.error("--count must be positive, and --seed not negative")

    passed = failed = 0
    skipped: Counter[str] = Counter()
    with work_directory(arguments.keep) as work:
        checker = Checker(arguments, work)
        seed = last_used = arguments.seed
        while passed + failed < arguments.count:
            try:
                checker.check(seed)
                print(f"seed {seed}: same checksums", flush=True)
                passed, last_used = passed + 1, seed
            except Skip as skip:
                skipped[str(skip)] += 1
                if seed - last_used >= MAX_SKIPS_IN_A_ROW:
                    raise Failure("csmith", f"no usable program: {dict(skipped)}") from skip
            except Failure as failure:
                print(f"FAIL seed {seed}: {failure}\n  {reproducer(seed, arguments)}", flush=True)
                failed, last_used = failed + 1, seed
            seed += 1
    print("skipped:", ", ".join(f"{count} {why}" for why, count in skipped.items()) or "none")
    print(f"{passed} passed, {failed} failed;",
          ", ".join(f"{count} {what}" for what, count in checker.totals.items()))
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"error: {error}")
