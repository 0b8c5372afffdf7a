#!/usr/bin/env python3
"""Checks seeded random async programs against their synchronous twins.

Each program is lowered, built and run with awaits that always, never and sometimes suspend. It
must trace what its twin traces, and draw no kind of warning that its twin does not.
"""
import argparse
import shlex
import sys

from batch import Checker, Setup
from commands import Failure, add_tool_options, work_directory
from programs import generate


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_tool_options(parser)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="how many seeds")
    parser.add_argument("--size", type=int, default=10, help="statements in a program, roughly")
    parser.add_argument("--batch", type=int, default=25, help="programs in a translation unit")
    parser.add_argument("--cxx", action="append",
                        help="a compiler; several take turns (default: g++ and clang++)")
    parser.add_argument("--sanitize-every", type=int, default=9, metavar="N",
                        help="build every Nth batch with ASan and UBSan; 0 for none")
    parser.add_argument("--unfused-every", type=int, default=5, metavar="N",
                        help="lower every Nth batch with --no-fusion; 0 for none")
    parser.add_argument("--print", choices=("source", "twin"), help="only print the programs")
    arguments = parser.parse_args()
    if min(arguments.count, arguments.size, arguments.batch) < 1 or arguments.seed < 0:
        parser.error("--count, --size and --batch must be positive, and --seed not negative")
    return arguments


def setup_of(number: int, arguments: argparse.Namespace) -> Setup:
    def is_due(period: int) -> bool:
        return period > 0 and (number + 1) % period == 0

    compilers = arguments.cxx or ["g++", "clang++"]
    return Setup(compilers[number % len(compilers)], is_due(arguments.sanitize_every),
                 not is_due(arguments.unfused_every))


def reproducer(seed: int, setup: Setup, arguments: argparse.Namespace) -> str:
    return shlex.join([sys.executable, sys.argv[0], "--tool", arguments.tool,
                       "--include", str(arguments.include), "--seed", str(seed),
                       "--size", str(arguments.size), *setup.options(), "--keep", f"seed{seed}"])


def main() -> int:
    arguments = parse_arguments()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.print:
        print('#include "prelude.hpp"')
        for seed in seeds:
            print(getattr(generate(seed, arguments.size), arguments.print), end="")
        return 0
    failed = awaits = 0
    with work_directory(arguments.keep) as work:
        checker = Checker(arguments.tool, arguments.include, work)
        for number, start in enumerate(range(0, len(seeds), arguments.batch)):
            batch = seeds[start:start + arguments.batch]
            programs = [generate(seed, arguments.size) for seed in batch]
            setup = setup_of(number, arguments)
            problems = checker.check(programs, setup)
            for seed, problem in sorted(problems.items()):
                print(f"FAIL seed {seed}: {problem}\n  {reproducer(seed, setup, arguments)}")
            print(f"seeds {batch[0]}-{batch[-1]}: {len(problems)} failed"
                  f" ({shlex.join(setup.options())})", flush=True)
            failed += len(problems)
            awaits += sum(program.source.count("await ") for program in programs)
    print(f"{len(seeds) - failed} passed, {failed} failed;"
          f" {awaits} awaits, {checker.events} trace lines")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"error: {error}")
