#!/usr/bin/python3
"""Checks that GoogleTest passes its own unit tests when its functions are async.

The library always goes through asyncify.py, and is optimised. So do the tests, unless they are
named after --plain. Any function that the tool refuses, or whose output does not compile, fails
the check.
"""
import argparse
import os
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asyncify import Compiler, Failure, add_compiler_options, describe, run
from marking import ParseError

# The programs in GoogleTest's folder `test` that check themselves, with any further sources.
TESTS: dict[str, tuple[str, ...]] = {
    "googletest-death-test-test": (),
    "googletest-filepath-test": (),
    "googletest-listener-test": (),
    "googletest-message-test": (),
    "googletest-options-test": (),
    "googletest-param-test-test": ("googletest-param-test2-test",),
    "googletest-port-test": (),
    "googletest-printers-test": (),
    "googletest-test-part-test": (),
    "gtest-typed-test_test": ("gtest-typed-test2_test",),
    "gtest-unittest-api_test": (),
    "gtest_environment_test": (),
    "gtest_pred_impl_unittest": (),
    "gtest_premature_exit_test": (),
    "gtest_prod_test": ("production",),
    "gtest_repeat_test": (),
    "gtest_skip_test": (),
    "gtest_stress_test": (),
    "gtest_throw_on_failure_ex_test": (),
    "gtest_unittest": ()}

# The functions and classes that stay plain, by source, and why.
LEFT_PLAIN = {
    "gtest-death-test.cc": dict.fromkeys(
        ("StackGrowsDown", "StackLowerThanAddress"),
        "compares the addresses of locals, which a pause takes off the stack"),
    "gtest_unittest.cc": {
        "NullLiteralTest_ImplicitConversion_Test":
            "has an #if on __clang__, and the tool lowers Clang's side"}}


class Project:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.root: Path = arguments.googletest.resolve()
        self.work: Path = arguments.work.resolve()
        self.language = ("-std=c++17", "-pthread", f"-I{self.root}", f"-I{self.root}/include")
        self.compiler = Compiler(arguments.tool, arguments.cxx, (*self.language, "-O2"))
        self.library = sorted(set(self.root.glob("src/*.cc")) - {self.root / "src/gtest-all.cc"})

    def sources(self, test: str) -> list[Path]:
        return [self.root / f"test/{name}.cc" for name in (test, *TESTS[test])]

    def object(self, source: Path) -> Path:
        return self.work / f"{source.stem}.o"

    def compile(self, source: Path, is_plain: bool) -> Counter[str]:
        if is_plain:
            run(self.compiler.cxx, *self.language, "-w", "-c", source, "-o", self.object(source))
            return Counter()
        return self.compiler.asyncify(source, self.object(source), LEFT_PLAIN.get(source.name, {}))

    def test(self, name: str) -> int:
        """Links and runs a program. Returns how many tests it says have passed."""
        program = self.work / name
        # A program with a `main` of its own does not take the one in the archive.
        run(self.compiler.cxx, "-pthread", *map(self.object, self.sources(name)),
            self.work / "libgtest.a", "-o", program)
        output = run(program, cwd=self.work, TEST_TMPDIR=f"{self.work}/")
        return sum(map(int, re.findall(r"^\[  PASSED  \] (\d+) test", output, re.M)[-1:]))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_options(parser)
    parser.add_argument("--googletest", type=Path, default=Path("/usr/src/googletest/googletest"),
                        help="GoogleTest's sources (default: those of Debian's package googletest)")
    parser.add_argument("--work", type=Path, required=True, help="a folder for what is built")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="compilers at a time")
    parser.add_argument("--tests", nargs="+", choices=TESTS, default=list(TESTS), metavar="TEST",
                        help="the programs to make async and run (default: all)")
    parser.add_argument("--plain", nargs="+", choices=TESTS, default=[], metavar="TEST",
                        help="programs to run as they are against the async library")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    project = Project(arguments)
    project.work.mkdir(parents=True, exist_ok=True)
    tests = sorted({*arguments.tests, *arguments.plain})
    is_plain = dict.fromkeys(project.library, False) | {
        source: test in arguments.plain for test in tests for source in project.sources(test)}
    with ThreadPoolExecutor(arguments.jobs) as pool:
        counts = sum(pool.map(project.compile, is_plain, is_plain.values()), Counter[str]())
    (project.work / "libgtest.a").unlink(missing_ok=True)
    run("ar", "rcs", project.work / "libgtest.a", *map(project.object, project.library))
    passed = sum(map(project.test, tests))
    print(describe(counts))
    print(f"{len(tests)} programs and {passed} tests passed")


if __name__ == "__main__":
    try:
        main()
    except (Failure, ParseError, OSError) as error:
        sys.exit(f"error: {error}")
