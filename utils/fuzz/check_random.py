#!/usr/bin/env python3
"""Checks seeded random async programs against their synchronous twins.

Each program is lowered, built and run with awaits that always, never and sometimes suspend. It
must trace what its twin traces, and draw no kind of warning that its twin does not.
"""
import argparse
import os
import shlex
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from batch import BUILDS, Checker, Setup, Toolchains, is_twins_fault
from commands import COMPILERS, Failure, add_tool_options, work_directory
from programs import KINDS, Program, generate


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tool_options(parser)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="how many seeds")
    parser.add_argument("--kind", action="append", choices=KINDS,
                        help="what a program tests; several take turns by seed (default: both)")
    parser.add_argument("--size", type=int, default=10,
                        help="statements in a program of the kind `flow`, roughly")
    parser.add_argument("--batch", type=int, default=50, help="programs in a translation unit")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="batches at a time")
    parser.add_argument("--cxx", action="append",
                        help=f"a compiler; several take turns (default: {' and '.join(COMPILERS)})")
    parser.add_argument("--build", action="append", choices=BUILDS,
                        help="-O2, or ASan and UBSan; several take turns (default: both)")
    parser.add_argument("--unfused-every", type=int, default=5, metavar="N",
                        help="lower every Nth batch with --no-fusion; 0 for none")
    parser.add_argument("--print", choices=("source", "twin"), help="only print the programs")
    arguments = parser.parse_args()
    if min(arguments.count, arguments.size, arguments.batch, arguments.jobs) < 1:
        parser.error("--count, --size, --batch and --jobs must be positive")
    if arguments.seed < 0:
        parser.error("--seed must not be negative")
    return arguments


def program_of(seed: int, arguments: argparse.Namespace) -> Program:
    kinds = arguments.kind or KINDS
    return generate(seed, kinds[seed % len(kinds)], arguments.size)


def setup_of(number: int, arguments: argparse.Namespace) -> Setup:
    pairs = [(cxx, build) for build in arguments.build or BUILDS
             for cxx in arguments.cxx or COMPILERS]
    is_unfused = arguments.unfused_every > 0 and (number + 1) % arguments.unfused_every == 0
    return Setup(*pairs[number % len(pairs)], fuse=not is_unfused)


def reproducer(program: Program, setup: Setup, arguments: argparse.Namespace) -> str:
    return shlex.join([sys.executable, sys.argv[0], "--tool", arguments.tool,
                       "--include", str(arguments.include), "--seed", str(program.seed),
                       "--kind", program.kind, "--size", str(arguments.size), *setup.options(),
                       "--keep", f"seed{program.seed}"])


def check_batch(arguments: argparse.Namespace, toolchains: Toolchains, work: Path, number: int,
                seeds: range) -> tuple[str, Counter[str]]:
    """Returns the batch's report and its totals."""
    programs = {seed: program_of(seed, arguments) for seed in seeds}
    setup = setup_of(number, arguments)
    checker = Checker(arguments.tool, arguments.include, toolchains, work / f"batch{number}")
    checker.work.mkdir(exist_ok=True)
    problems = checker.check(list(programs.values()), setup)
    # Compilers have bugs too. A twin that fails with both is the generator's fault.
    other = replace(setup, cxx=next(cxx for cxx in COMPILERS if cxx != setup.cxx))
    doubted = {seed: problems.pop(seed) for seed in sorted(problems)
               if is_twins_fault(problems[seed])}
    problems |= checker.check([programs[seed] for seed in doubted], other)
    if not arguments.keep:
        shutil.rmtree(checker.work)
    report = "".join(f"NOTE seed {seed} is checked with {other.cxx}, since with {setup.cxx}:"
                     f" {problem}\n" for seed, problem in doubted.items())
    report += "".join(f"FAIL seed {seed}: {problem}\n"
                      f"  {reproducer(programs[seed], setup, arguments)}\n"
                      for seed, problem in sorted(problems.items()))
    report += (f"seeds {seeds[0]}-{seeds[-1]}: {len(problems)} failed"
               f" ({shlex.join(setup.options())})")
    checker.totals.update(failed=len(problems), doubted=len(doubted))
    return report, checker.totals


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.print:
        print('#include "prelude.hpp"')
        for seed in seeds:
            print(getattr(program_of(seed, arguments), arguments.print), end="")
        return 0
    batches = [seeds[at:at + arguments.batch] for at in range(0, len(seeds), arguments.batch)]
    totals: Counter[str] = Counter()
    with work_directory(arguments.keep) as work, ThreadPoolExecutor(arguments.jobs) as pool:
        check = partial(check_batch, arguments, Toolchains(work), work)
        for report, counts in pool.map(check, range(len(batches)), batches):
            print(report, flush=True)
            totals += counts
    print(f"{totals['machines']} machines, {totals['stack']} on the stack;"
          f" {totals['fused']} fused calls, {totals['inlined']} inlined;"
          f" {totals['disposals']} disposals")
    if totals["doubted"]:
        print(f"{totals['doubted']} twins failed with their first compiler")
    print(f"{len(seeds) - totals['failed']} passed, {totals['failed']} failed;"
          f" {totals['awaits']} awaits, {totals['lines']} trace lines")
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"error: {error}")
