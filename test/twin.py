"""Checks a program against its synchronous twin; see execution/conformance/case.hpp.

The twin is the same text with `task<T>` as `T` and no `await`, so the compiler says what is right.
Clang builds it, since Clang evaluates arguments left to right. The lowered program must print the
same whether its awaits always, never or sometimes pause, and must add no warning to the twin's.
"""
import argparse
import difflib
import os
import re
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parent
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion"]
OPTIMISED = ("-O2",)
SANITIZED = ("-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@dataclass(frozen=True)
class Variant:
    compiler: str
    flags: tuple[str, ...]
    options: tuple[str, ...]


ALL = [Variant(compiler, flags, options) for compiler in ("g++", "clang++-22")
       for flags in (SANITIZED, OPTIMISED) for options in ((), ("--no-fusion",), ("--compact",))]


def quick_variants(case: Path) -> list[Variant]:
    """What users ship with each compiler, the same under the sanitizers, and one other lowering."""
    other = ("--no-fusion", "--compact")[zlib.crc32(case.name.encode()) % 2]
    return [Variant("g++", OPTIMISED, ()), Variant("clang++-22", OPTIMISED, ()),
            Variant("g++", SANITIZED, ()), Variant("clang++-22", ("-O0",), (other,))]


def run(*command: str | Path, hop: str = "") -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=300,
                          env={**os.environ, "HOP": hop})
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} (HOP={hop}) failed:\n{done.stderr}")
    return done


def warnings_in(messages: str) -> set[str]:
    return set(re.findall(r"warning: .*\[(-W[^],]+)", messages))


def check(case: Path, tool: str, work: Path, variants: list[Variant]) -> None:
    standard = re.search(r"^// std: (\S+)", case.read_text(errors="replace"), re.M)
    language = [f"-std={standard[1] if standard else 'c++17'}", f"-I{TESTS}/execution/conformance",
                f"-I{TESTS.parent}/runtime/include"]
    twin, lowered, program = work / "twin", work / "lowered.cpp", work / "program"
    run("clang++-22", *language, "-w", "-DTWIN", case, "-o", twin)
    expected = run(twin).stdout
    if not expected:
        sys.exit("the twin printed nothing")

    for variant in variants:
        run(tool, case, "-o", lowered, *variant.options, "--", *language)
        build = [variant.compiler, *language, *variant.flags, *WARNINGS]
        messages = run(*build, lowered, "-o", program).stderr
        added = warnings_in(messages)
        if added and added - warnings_in(run(*build, "-DTWIN", case, "-o", twin).stderr):
            sys.exit(f"{variant} adds a warning:\n{messages}")
        for hop in ("suspend", "ready", "mixed"):
            actual = run(program, hop=hop).stdout
            if actual != expected:
                sys.exit("".join(difflib.unified_diff(expected.splitlines(True),
                                                      actual.splitlines(True), "twin",
                                                      f"{variant}, HOP={hop}")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", required=True)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the programs")
    parser.add_argument("--all", action="store_true", help="try all twelve variants, not four")
    parser.add_argument("case", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    check(arguments.case, arguments.tool, arguments.work,
          ALL if arguments.all else quick_variants(arguments.case))


if __name__ == "__main__":
    main()
