#!/usr/bin/env python3
"""Checks that output grows linearly with an async function, and that deep nesting is an error.

Times are printed, and never checked.
"""
import argparse
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import shapes
from commands import STANDARD, Failure, add_tool_options, run, work_directory

Shape = Callable[[int], str]

# Each shape is lowered at this size, and at a half and a quarter of it.
GROWTH: dict[Shape, int] = {shapes.straight: 10_000, shapes.finally_in_sequence: 1000,
                            shapes.finally_around_finally: 200, shapes.finally_inside_finally: 200}
# Doubling the input doubles linear growth, and quadruples quadratic growth. Names get longer.
MAX_GROWTH = 2.2

_BRACKETS = "error: bracket nesting level exceeded maximum"
_LEVELS = "error: an async function may nest at most 10000 levels deep"
# The shape, a depth that must be lowered, a depth that must be refused, and the error.
LIMITS: list[tuple[Shape, int, int, str]] = [
    (shapes.blocks, 200, 20_000, _BRACKETS), (shapes.parentheses, 200, 20_000, _BRACKETS),
    (shapes.operators, 9900, 10_100, _LEVELS), (shapes.else_ifs, 9900, 10_100, _LEVELS)]


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Lowerer:
    tool: str
    include: Path
    work: Path

    def lower(self, shape: Shape, size: int) -> int:
        """Returns the size of the output in bytes."""
        name = f"{shape.__name__}({size})"
        source = self.work / f"{shape.__name__}_{size}.cpp"
        lowered = source.with_suffix(".lowered.cpp")
        text = shape(size)
        source.write_text(text)
        start, cpu_start = time.monotonic(), _cpu_seconds()
        run(name, self.tool, source, "-o", lowered, "--", STANDARD, f"-I{self.include}")
        written = lowered.stat().st_size
        print(f"{name}: {text.count('await ')} awaits, {written} bytes,"
              f" {time.monotonic() - start:.2f} s ({_cpu_seconds() - cpu_start:.2f} s of CPU)",
              flush=True)
        return written

    def check_growth(self, shape: Shape, size: int) -> None:
        quarter, half, whole = (self.lower(shape, size // part) for part in (4, 2, 1))
        if not quarter < half < whole:
            raise Failure(shape.__name__, "the output does not grow")
        growth = (whole - half) / (half - quarter)
        if growth > MAX_GROWTH:
            raise Failure(shape.__name__, f"twice the input adds {growth:.2f} times the output")
        print(f"{shape.__name__}: linear, twice the input adds {growth:.2f} times the output")

    def check_limit(self, shape: Shape, allowed: int, refused: int, message: str) -> None:
        self.lower(shape, allowed)
        try:
            self.lower(shape, refused)
        except Failure as failure:
            if failure.status != 1 or message not in failure.output:
                raise
            print(f"{shape.__name__}({refused}): refused with '{message}'")
        else:
            raise Failure(f"{shape.__name__}({refused})", "not refused")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tool_options(parser)
    parser.add_argument("--only", choices=("growth", "limits"))
    arguments = parser.parse_args()
    failed = 0
    with work_directory(arguments.keep) as work:
        lowerer = Lowerer(arguments.tool, arguments.include, work)
        checks = {"growth": [partial(lowerer.check_growth, *row) for row in GROWTH.items()],
                  "limits": [partial(lowerer.check_limit, *row) for row in LIMITS]}
        for group in [arguments.only] if arguments.only else checks:
            for check in checks[group]:
                try:
                    check()
                except Failure as failure:
                    print(f"FAIL {failure}", flush=True)
                    failed += 1
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"error: {error}")
