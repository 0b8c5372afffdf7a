"""Runs the tool and the compilers."""
import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
STANDARD = "-std=c++17"
COMPILERS = ("g++", "clang++-22")


class Failure(Exception):
    """A step went wrong. If it ran a command, `output` is its stderr and `status` its exit code."""

    def __init__(self, step: str, reason: str, output: str = "", status: int | None = None) -> None:
        errors = [line for line in output.splitlines() if "error" in line.lower()]
        super().__init__(f"{step}: {errors[0] if errors else reason}")
        self.step = step
        self.output = output
        self.status = status


def run(step: str, *command: str | Path, timeout: float = 900,
        cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "LC_ALL": "C", "MOVENEXT_VERIFY": "1",
                   "ASAN_OPTIONS": "detect_stack_use_after_return=1"}
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              env=environment, timeout=timeout, cwd=cwd)
    except subprocess.TimeoutExpired as error:
        raise Failure(step, f"no result after {timeout} s") from error
    if done.returncode:
        raise Failure(step, f"exit status {done.returncode}", done.stderr, done.returncode)
    return done


def add_tool_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tool", default=str(ROOT / "build/bin/movenext"),
                        help="the movenext program (default: the one in build/bin)")
    parser.add_argument("--include", type=Path, default=ROOT / "runtime/include",
                        help="the directory of the runtime headers")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="work in this directory, and leave the files there")


@contextmanager
def work_directory(keep: Path | None) -> Iterator[Path]:
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        yield keep.resolve()
    else:
        with tempfile.TemporaryDirectory(prefix="movenext-fuzz-") as path:
            yield Path(path)
