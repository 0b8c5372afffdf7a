"""The thread pool beside oneTBB."""
import statistics
import subprocess
from pathlib import Path

from measure import HERE, Builder, Figures, printed_by
from table import Table

SIZES = {"fib": 32, "skynet": 10_000_000, "queens": 12, "tree": 0, "sort": 2_000_000,
         "flat": 200_000, "channel": 2_000_000, "pipeline": 100_000, "mutex": 2_000_000,
         "mutex_with_work": 100_000, "semaphore": 2_000_000}
GOALS = {"fib": 0.19, "skynet": 0.5, "queens": 0.7, "channel": 0.4}


def ratio(ours: Path, theirs: Path, name: str) -> float:
    mine, peer = (printed_by(program, name, str(SIZES[name])) for program in (ours, theirs))
    if mine["result"] != peer["result"]:
        raise SystemExit(f"{name} gives {mine['result']}, and {peer['result']} on oneTBB")
    return mine["time"] / peer["time"]


def compare(builder: Builder, pairs: int) -> Figures:
    ours = builder.lowered("parallel.cpp")
    theirs = builder.work / f"parallel-tbb-{Path(builder.compiler).name}"
    subprocess.run([builder.compiler, "-std=c++20", "-O2", "-pthread", HERE / "parallel_tbb.cpp",
                    "-ltbb", "-o", theirs], check=True)
    return {name: statistics.median(ratio(ours, theirs, name) for _ in range(pairs))
            for name in SIZES}


def report(builders: list[Builder], pairs: int) -> Table:
    return Table("Over oneTBB", {builder.compiler: compare(builder, max(1, pairs // 4))
                                 for builder in builders}, GOALS)
