"""The speed of lowered programs."""
import statistics
from dataclasses import replace
from functools import partial
from pathlib import Path

from measure import Builder, Figures, median_ratios, printed_by
from table import Table

GOALS = {"ready_call": 0.5, "ready_call_inline": 0.5, "recursion": 0.5, "suspend_resume": 1.4,
         "chain": 0.33, "chain_opaque": 1.25, "fan_out": 1.5, "throw_chain": 0.35,
         "parked_bytes": 0.75, "geometric mean": 0.4}
REAL_SIZE_GOALS = {"suspend_resume": 1.2, "chain_opaque": 1.2, "fan_out": 1.3,
                   "geometric mean": 0.5}
HEADLINE = ("workloads.cpp", "child.cpp")
# The workloads in which a second thread makes tasks use atomic operations.
ATOMIC = ("chain_opaque", "fan_out")


def compare(ours: Path, theirs: Path, pairs: int, *arguments: str) -> Figures:
    return median_ratios(partial(printed_by, ours, *arguments), partial(printed_by, theirs), pairs)


def with_mean(ratios: Figures) -> Figures:
    return ratios | {"geometric mean": statistics.geometric_mean(ratios.values())}


def at_real_size(builders: list[Builder]) -> list[Builder]:
    return [replace(builder, defines=("-DREAL_SIZE",)) for builder in builders]


def workloads(builders: list[Builder], pairs: int) -> Table:
    columns = {}
    for builder in builders:
        ours, theirs = builder.lowered(*HEADLINE), builder.native(*HEADLINE)
        threaded = compare(ours, theirs, max(1, pairs // 4), "threaded")
        columns[builder.compiler] = with_mean(compare(ours, theirs, pairs)) | {
            f"{name}, with threads": threaded[name] for name in ATOMIC}
    return Table("Small, over tuned native", columns, GOALS)


def small(builders: list[Builder], pairs: int) -> Table:
    table = workloads(builders, pairs)
    for builder in builders:
        crowded = replace(builder, defines=("-DCROWDED",))
        ratios = compare(crowded.lowered(*HEADLINE), crowded.native(*HEADLINE), max(1, pairs // 2))
        table.columns[builder.compiler]["the mean among 120 other functions"] = (
            statistics.geometric_mean(ratios.values()))
    return table


def real_size(builders: list[Builder], pairs: int) -> Table:
    table = workloads(at_real_size(builders), pairs)
    return replace(table, heading="At real size, over tuned native", goals=REAL_SIZE_GOALS)


def compact(builders: list[Builder], pairs: int) -> Table:
    return Table("With --compact, over tuned native", {
        builder.compiler: with_mean(compare(builder.lowered(*HEADLINE, options=("--compact",)),
                                            builder.native(*HEADLINE), max(1, pairs // 4)))
        for builder in builders})


def general(builders: list[Builder], pairs: int) -> Table:
    return Table("At real size, over tuned native", {
        builder.compiler: with_mean(compare(builder.lowered("general.cpp", "in_header.hpp"),
                                            builder.native("general.cpp"), pairs))
        for builder in at_real_size(builders)}, {"geometric mean": 0.6})


def runtime(builders: list[Builder], pairs: int) -> Table:
    table = Table("Over Asio's coroutines", {
        builder.compiler: compare(builder.lowered("features.cpp"),
                                  builder.native("features_asio.cpp"), max(1, pairs // 2))
        for builder in builders})
    table.goals = dict.fromkeys(table.rows(), 1.0)
    return table
