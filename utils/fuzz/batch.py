"""Checks many programs in one translation unit, and lays each failure on a seed."""
import re
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from commands import HERE, STANDARD, Failure, run
from programs import Program
from toolchain import Toolchain

MODES = ("suspend", "ready", "mixed")
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion")
BUILDS = {"optimised": ("-O2",),
          "sanitized": ("-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")}
# What shows in the output of each way to lower a function or a call.
LOWERINGS = {"machines": "::builder_for<task<", "stack": "::starts_on_the_stack",
             "fused": "::fused_awaiter<", "inlined": ".is_completed_inline(",
             "disposals": "{movenext::gen::dispose"}
TWIN_BUILD = "build the twin"
TWIN_MISBEHAVES = "the twin itself misbehaves"


def is_twins_fault(problem: str) -> bool:
    """Whether the plain program has failed, so that nothing is known about the lowered one."""
    return problem.startswith(TWIN_BUILD) or problem.endswith(TWIN_MISBEHAVES)


@dataclass(frozen=True)
class Setup:
    cxx: str
    build: str
    fuse: bool

    def options(self) -> list[str]:
        """The options of check_random.py that choose this setup."""
        return ["--cxx", self.cxx, "--build", self.build,
                "--unfused-every", str(int(not self.fuse))]


class _Unit:
    """A source file that knows which program each of its lines belongs to."""

    def __init__(self, path: Path, texts: dict[int, str]) -> None:
        self.path = path
        self.seeds = list(texts)
        self._owners = [seed for seed, text in texts.items() for _ in range(text.count("\n"))]
        path.write_text('#include "prelude.hpp"\n' + "".join(texts.values()))

    def _owner(self, line: str) -> int | None:
        """A line belongs to the program that it points into, or whose namespace it names."""
        if named := re.search(r"\bseed_(\d+)::", line):
            return int(named[1])
        place = re.match(rf"{re.escape(str(self.path))}:(\d+):", line)
        index = int(place[1]) - 2 if place else -1
        return self._owners[index] if 0 <= index < len(self._owners) else None

    def diagnostics(self, output: str, severity: str) -> Iterator[tuple[int, str]]:
        """Yields the seed and text of each one.

        For one in a header, GCC names the line that led there before it, and Clang after it.
        """
        lines = output.splitlines()
        owners = [self._owner(line) for line in lines]
        is_gcc = re.search(r": In |required from|inlined from", output)
        for index, line in enumerate(lines):
            if f" {severity}: " in line:
                nearby = owners[index::-1] if is_gcc else owners[index:]
                yield next((seed for seed in nearby if seed is not None), self.seeds[0]), line


def _traces(program: Path, mode: str) -> dict[int, list[str]]:
    parts = re.split(r"\nprogram (\d+)\n", run(f"run {program.name}", program, mode).stdout)
    return {int(seed): text.splitlines() for seed, text in zip(parts[1::2], parts[2::2])}


def _difference(expected: list[str], actual: list[str]) -> str:
    if expected[-1] != "status 0" or any(line.startswith("BAD") for line in expected):
        return TWIN_MISBEHAVES
    for index, (wanted, found) in enumerate(zip_longest(expected, actual)):
        if wanted != found:
            report = next((f"; {line}" for line in actual if "error:" in line.lower()), "")
            return f"trace line {index + 1} is {found!r}, and {wanted!r} in the twin{report}"
    return ""


def _kind(warning: str) -> str:
    """The option that names a warning, less what tells its variants apart; or else its text."""
    option = re.search(r"\[(-W.*?)(-field|-overloaded|-uncaptured-local)?\]$", warning)
    return option[1] if option else warning.partition(" warning: ")[2]


def _added_warnings(source: _Unit, warnings: str, twin: _Unit,
                    twin_warnings: str) -> dict[int, str]:
    known = {(seed, _kind(line)) for seed, line in twin.diagnostics(twin_warnings, "warning")}
    return {seed: f"added warning: {line}" for seed, line in source.diagnostics(warnings, "warning")
            if (seed, _kind(line)) not in known}


class Toolchains:
    """Prepares each toolchain once, for all threads."""

    def __init__(self, work: Path) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._made: dict[tuple[str, ...], Toolchain] = {}

    def get(self, cxx: str, *flags: str) -> Toolchain:
        with self._lock:
            if (cxx, *flags) not in self._made:
                work = self._work / f"toolchain{len(self._made)}"
                toolchain = Toolchain(cxx, flags, "prelude.hpp", work)
                toolchain.add_library(HERE / "support.cpp")
                self._made[(cxx, *flags)] = toolchain
            return self._made[(cxx, *flags)]


class Checker:
    def __init__(self, tool: str, include: Path, toolchains: Toolchains, work: Path) -> None:
        self.tool = tool
        self.include = f"-I{include}"
        self.toolchains = toolchains
        self.work = work
        self.totals: Counter[str] = Counter()  # Of what was run and compared.

    def check(self, programs: list[Program], setup: Setup) -> dict[int, str]:
        """Returns what went wrong, by seed."""
        if not programs:
            return {}
        source = _Unit(self.work / "async.cpp", {each.seed: each.source for each in programs})
        twin = _Unit(self.work / "twin.cpp", {each.seed: each.twin for each in programs})
        try:
            return self._compare(source, twin, setup)
        except Failure as failure:
            if len(programs) == 1:
                return {programs[0].seed: str(failure)}
            blamed: dict[int, str] = {}
            unit = twin if "twin" in failure.step else source
            for seed, line in unit.diagnostics(failure.output, "error"):
                blamed.setdefault(seed, f"{failure.step}: {line}")
        if blamed:
            return blamed | self.check([p for p in programs if p.seed not in blamed], setup)
        half = len(programs) // 2
        return self.check(programs[:half], setup) | self.check(programs[half:], setup)

    def _compare(self, source: _Unit, twin: _Unit, setup: Setup) -> dict[int, str]:
        lowered = self.work / "lowered.cpp"
        program, twin_program = self.work / "lowered", self.work / "twin"
        toolchain = self.toolchains.get(setup.cxx, self.include, *BUILDS[setup.build])
        twin_toolchain = self.toolchains.get(setup.cxx, "-DTWIN", *BUILDS[setup.build])
        # The twin's [[finally]] is a lambda, in which Clang gives shadowing another name.
        twin_warnings = twin_toolchain.build(
            TWIN_BUILD, twin.path, twin_program, *WARNINGS,
            *["-Wshadow-uncaptured-local"] * twin_toolchain.is_clang)
        # With --compact, a random [[gnu::hot]] decides whether a function is tuned.
        run("lower", self.tool, source.path, "-o", lowered, "--compact",
            *["--no-fusion"] * (not setup.fuse),
            "--", STANDARD, f"-I{HERE}", self.include, "-ferror-limit=0")
        warnings = toolchain.build("build", lowered, program, *WARNINGS)

        problems: dict[int, str] = {}
        expected = _traces(twin_program, MODES[0])
        output = lowered.read_text()
        self.totals.update({name: output.count(sign) for name, sign in LOWERINGS.items()},
                           awaits=source.path.read_text().count("await "),
                           lines=sum(map(len, expected.values())))
        for mode in MODES:
            actual = _traces(program, mode)
            for seed in source.seeds:
                if difference := _difference(expected[seed], actual[seed]):
                    problems.setdefault(seed, f"run ({mode}): {difference}")
        added = _added_warnings(source, warnings, twin, twin_warnings)
        if added and not twin_toolchain.is_clang:
            # Once GCC has warned that a parameter shadows, it does not warn that it is unused.
            twin_warnings += twin_toolchain.build(TWIN_BUILD, twin.path, twin_program,
                                                  *WARNINGS, "-Wno-shadow")
            added = _added_warnings(source, warnings, twin, twin_warnings)
        return added | problems
