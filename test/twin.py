"""Checks programs against their synchronous twins; see execution/conformance/case.hpp.

The twin is the same text with `task<T>` as `T` and no `await`, so the compiler says what is right.
Clang builds it, since Clang evaluates arguments left to right. The lowered program must print the
same whether its awaits always, never or sometimes pause, and must add no warning to the twin's.
One of targets.py is excused from a case whose twin it cannot build, or runs in another order.
"""
import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from targets import TARGETS, Target, environment

TESTS = Path(__file__).resolve().parent
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion"]
OPTIMISED = ("-O2",)
SANITIZED = ("-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
GCC, CLANG = Target("g++"), Target("clang++-22")


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Variant:
    target: Target
    flags: tuple[str, ...]
    options: tuple[str, ...] = ()


def variants_on(targets: list[Target]) -> list[Variant]:
    return [Variant(target, flags) for target in targets for flags in (("-O0",), OPTIMISED)]


def all_variants() -> list[Variant]:
    own = [Variant(target, flags, options) for target in (GCC, CLANG)
           for flags in (SANITIZED, OPTIMISED)
           for options in ((), ("--no-fusion",), ("--compact",))]
    return own + variants_on([target for target in TARGETS.values() if target.is_installed()])


def quick_variants(case: Path) -> list[Variant]:
    """What users ship with each compiler, the sanitizers, and for some cases another lowering."""
    other = ("--no-fusion", "--compact", None, None)[zlib.crc32(case.name.encode()) % 4]
    usual = [Variant(GCC, OPTIMISED), Variant(CLANG, OPTIMISED), Variant(GCC, SANITIZED)]
    return usual + [Variant(CLANG, ("-O0",), (other,))] if other else usual


def run(*command: str | Path, **variables: str) -> tuple[str, str]:
    # Wine's server outlives the program, and would keep a pipe open.
    with (tempfile.TemporaryFile("w+", errors="replace") as output,
          tempfile.TemporaryFile("w+", errors="replace") as errors):
        status = subprocess.call(command, stdout=output, stderr=errors, timeout=300,
                                 env={**os.environ, **variables})
        output.seek(0)
        errors.seek(0)
        printed = output.read(), errors.read()
    if status:
        raise Failure(f"{' '.join(map(str, command))} {variables} ended with {status}:\n"
                      f"{printed[0][-4000:]}{printed[1]}")
    return printed


def warnings_in(messages: str) -> set[str]:
    return {option or text for text, option
            in re.findall(r"warning: (.*?)(?: \[(-W[^],]+)[^]]*\])?$", messages, re.M)}


class Case:
    def __init__(self, source: Path, tool: str, work: Path) -> None:
        self.source, self.tool, self.work = source, tool, work
        named = re.search(r"^// std: (\S+)", source.read_text(errors="replace"), re.M)
        standard = (named[1] if named else "c++17").replace("20", "2a")  # As old compilers say.
        self.language = [f"-std={standard}", "-pthread", f"-I{TESTS}/execution/conformance",
                         f"-I{TESTS.parent}/runtime/include"]
        self.program = work / "program.exe"
        self.expected = self.twin_output(CLANG)
        if not self.expected:
            raise Failure("the twin printed nothing")

    def build(self, target: Target, *arguments: str | Path) -> str:
        return run(target.compiler, *target.flags, *self.language, *arguments,
                   "-o", self.program)[1]

    def twin_output(self, target: Target) -> str:
        self.build(target, "-w", "-DTWIN", self.source)
        return run(*target.runner, self.program)[0]

    def check(self, variant: Variant) -> None:
        target, lowered = variant.target, self.work / "lowered.cpp"
        # Output that was made for no compiler in particular must suit both of this machine's.
        compiler = {} if target in (GCC, CLANG) else {"CXX": target.compiler}
        run(self.tool, self.source, "-o", lowered, *variant.options, "--", *target.flags,
            *self.language, **compiler)
        flags = [*variant.flags, *WARNINGS]
        messages = self.build(target, *flags, lowered)
        for hop in ("suspend", "ready", "mixed"):
            actual = run(*target.runner, self.program, HOP=hop)[0]
            if actual != self.expected:
                raise Failure("".join(difflib.unified_diff(
                    self.expected.splitlines(True), actual.splitlines(True), "twin", f"HOP={hop}")))
        added = warnings_in(messages)
        if added and added - warnings_in(self.build(target, *flags, "-DTWIN", self.source)):
            raise Failure(f"the output adds a warning:\n{messages}")

    def excuse(self, target: Target) -> str | None:
        if target in (GCC, CLANG) or target.compiler == GCC.compiler:
            return None
        try:
            own = self.twin_output(target)
        except Failure:
            return "its plain twin fails too"
        return "its plain twin runs in another order" if own != self.expected else None


def passes(case: Case, variant: Variant) -> bool:
    name = f"{case.source.name}, {' '.join([Path(variant.target.compiler).name, *variant.flags])}"
    try:
        case.check(variant)
    except Failure as failure:
        excuse = case.excuse(variant.target)
        print(f"excused: {name}: {excuse}" if excuse else f"FAILED: {variant}: {failure}")
        return excuse is not None
    print(f"passed: {name}")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the programs")
    parser.add_argument("--all", action="store_true",
                        help="try twelve variants, not four, and each target that is installed")
    parser.add_argument("--target", choices=TARGETS, help="try only this, at -O0 and -O2")
    parser.add_argument("cases", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    os.environ.update(environment())
    results = []
    for source in arguments.cases:
        case = Case(source, arguments.tool, arguments.work)
        variants = (variants_on([TARGETS[arguments.target]]) if arguments.target
                    else all_variants() if arguments.all else quick_variants(source))
        results += [passes(case, variant) for variant in variants]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
