"""Builds the runtime's unit tests for one of targets.py, with warnings as errors, and runs them."""
import argparse
import os
import sys
from pathlib import Path

from targets import TARGETS, environment
from twin import TESTS, WARNINGS, Failure, run

GOOGLETEST = Path("/usr/src/googletest/googletest")
# The first needs AddressSanitizer, and each of the others is a program of its own.
APART = {"allocation_failure", "asio", "coroutine", "exit", "no_exceptions", "scale",
         "shared_library"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the programs")
    parser.add_argument("--all", action="store_true", help="optimise too, and add the long tests")
    parser.add_argument("target", choices=TARGETS)
    arguments = parser.parse_args()
    target, work, folder = TARGETS[arguments.target], Path(arguments.work), TESTS / "runtime"
    work.mkdir(parents=True, exist_ok=True)
    os.environ.update(environment())
    compiler = [target.compiler, *target.flags, "-std=c++17", "-pthread",
                f"-I{TESTS.parent}/runtime/include", f"-isystem{GOOGLETEST}/include"]
    # A DLL of MinGW's would not use the tests' `operator new`, and its objects hold few sections.
    windows = ["-static", "-Wa,-mbig-obj"] if arguments.target == "windows" else []

    def as_one(sources: list[Path]) -> Path:
        unity = work / "unity.cpp"
        unity.write_text("".join(f'#include "{source}"\n' for source in sources))
        return unity

    def check(*inputs: str | Path) -> None:
        run(*compiler, *windows, *WARNINGS, "-Werror", *inputs, "-o", work / "tests.exe")
        print(run(*target.runner, work / "tests.exe", "--gtest_brief=1")[0], end="")

    framework = work / "googletest.o"
    run(*compiler, f"-I{GOOGLETEST}", "-c", "-o", framework,
        as_one([GOOGLETEST / "src/gtest-all.cc", GOOGLETEST / "src/gtest_main.cc"]))
    units = [source for source in sorted(folder.glob("*_test.cpp"))
             if source.stem.removesuffix("_test") not in APART]
    for level in ("-O0", "-O2") if arguments.all else ("-O0",):
        check(level, as_one(units), folder / "heap.cpp", framework)
    check(folder / "exit_test.cpp")
    if arguments.all:
        check(folder / "scale_test.cpp", folder / "heap.cpp", framework)
        check("-fno-exceptions", "-fno-rtti", folder / "no_exceptions_test.cpp")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
