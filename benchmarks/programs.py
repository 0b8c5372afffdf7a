"""The speed of lowered programs."""
import statistics
from functools import partial
from pathlib import Path

from measure import Builder, Figures, median_ratios, printed_by
from table import Table

GOALS = {"ready_call": 0.5, "ready_call_inline": 0.5, "recursion": 0.5, "suspend_resume": 1.4,
         "chain": 0.33, "chain_opaque": 1.25, "fan_out": 1.5, "throw_chain": 0.35,
         "parked_bytes": 0.75, "geometric mean": 0.5}
# The workloads in which a second thread makes tasks use atomic operations.
ATOMIC = ("chain_opaque", "fan_out")


def compare(ours: Path, theirs: Path, pairs: int, *arguments: str) -> Figures:
    return median_ratios(partial(printed_by, ours, *arguments), partial(printed_by, theirs), pairs)


def workloads(builders: list[Builder], pairs: int) -> Table:
    columns = {}
    for builder in builders:
        sources = ("workloads.cpp", "child.cpp")
        ours, theirs = builder.lowered(*sources), builder.native(*sources)
        ratios = compare(ours, theirs, pairs)
        ratios["geometric mean"] = statistics.geometric_mean(ratios.values())
        threaded = compare(ours, theirs, max(1, pairs // 4), "threaded")
        columns[builder.compiler] = ratios | {f"{name}, with threads": threaded[name]
                                              for name in ATOMIC}
    return Table("Over tuned native coroutines", columns, GOALS)


def compact(builders: list[Builder], pairs: int) -> Table:
    sources = ("workloads.cpp", "child.cpp")
    return Table("With --compact, over native", {
        builder.compiler: compare(builder.lowered(*sources, options=("--compact",)),
                                  builder.native(*sources), max(1, pairs // 4))
        for builder in builders})


def general(builders: list[Builder], pairs: int) -> Table:
    return Table("Over tuned native coroutines", {
        builder.compiler: compare(builder.lowered("general.cpp", "in_header.hpp"),
                                  builder.native("general.cpp"), pairs) for builder in builders})


def runtime(builders: list[Builder], pairs: int) -> Table:
    table = Table("Over Asio's coroutines", {
        builder.compiler: compare(builder.lowered("features.cpp"),
                                  builder.native("features_asio.cpp"), max(1, pairs // 2))
        for builder in builders})
    table.goals = dict.fromkeys(table.rows(), 1.0)
    return table
