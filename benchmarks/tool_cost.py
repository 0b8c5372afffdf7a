"""What the tool, and compiling its output, add to a build."""
from functools import partial
from pathlib import Path

from measure import HERE, RUNTIME, Builder, Figures, cost_of, median_ratios
from table import Table

HEADERS = ("algorithm", "chrono", "functional", "iostream", "map", "memory", "string",
           "unordered_map", "vector")
PARSE, MEMORY = "lowering over clang++ -fsyntax-only", "its memory over that"
FUNCTIONS, AWAITS = "ten times the functions", "ten times the awaits in one"
COMPILE = {200: "compiling 200 functions, over native", 20: "compiling 20 functions, over native",
           1: "compiling one function, over native"}
SHARED = "the same in a target with several sources"
PRECOMPILED = "one small function, precompiled over not"
GOALS = {PRECOMPILED: 0.5,
         PARSE: 0.75, MEMORY: 1.0, FUNCTIONS: 12.0, AWAITS: 12.0, COMPILE[200]: 1.0}


def write_source(work: Path, functions: int, awaits: int) -> Path:
    """Functions that each await another file's task, and one in four its predecessor too."""
    lines = [f"#include <{header}>" for header in HEADERS]
    lines += ['#include "dialect.hpp"', "Task<long> fetch(long key);"]
    for number in range(functions):
        lines += [f"ASYNC Task<long> job{number}(long key) {{",
                  "  std::string name = std::to_string(key);", "  long sum = 0;"]
        lines += [f"  if (key > {step}) sum += AWAIT fetch(sum + {number});"
                  for step in range(awaits)]
        lines += [f"  sum += AWAIT job{number - 1}(sum);"] * (number % 4 == 3)
        lines += ["  RETURN sum + static_cast<long>(name.size());", "}"]
    source = work / f"generated_{functions}_{awaits}.cpp"
    source.write_text("\n".join(lines) + "\n")
    return source


def precompiled_over_plain(builder: Builder) -> float:
    """As with CMake's movenext_precompile, leaving out what is done once for a target."""
    source, header = builder.work / "small.cpp", builder.work / "precompiled.hpp"
    output = builder.work / "small.out.cpp"
    source.write_text("#include <movenext/async.hpp>\nmovenext::task<int> fetch(int key);\n"
                      "[[async]] movenext::task<int> next(int key) {\n"
                      "  return await fetch(key) + 1;\n}\n")
    header.write_text("#include <movenext/precompiled.hpp>\n")
    cost_of(builder.tool, source, "-o", output)
    compiler = (builder.compiler, "-std=c++17", "-O2", RUNTIME)
    as_cmake_does = ["-fpch-instantiate-templates"] * ("clang" in builder.compiler)
    cost_of(*compiler, *as_cmake_does, "-xc++-header", header, "-o", f"{header}.gch")
    build = (*compiler, "-c", output, "-o", builder.work / "small.o")
    return median_ratios(partial(cost_of, *build, "-include", header), partial(cost_of, *build),
                         3)["time"]


def report(builders: list[Builder], pairs: int) -> Table:
    tool, work = builders[0].tool, builders[0].work
    flags = ("-std=c++20", f"-I{HERE}", RUNTIME)
    output = work / "output.cpp"

    def lower(source: Path) -> Figures:
        return cost_of(tool, source, "-o", output, "--", *flags)

    def growth(small: Path, large: Path) -> float:
        return median_ratios(partial(lower, large), partial(lower, small), 3)["time"]

    parse = median_ratios(partial(lower, write_source(work, 10, 2)),
                          partial(cost_of, "clang++-22", *flags, "-fsyntax-only", output), pairs)
    common = {PARSE: parse["time"], MEMORY: parse["memory"],
              FUNCTIONS: growth(write_source(work, 500, 2), write_source(work, 5000, 2)),
              AWAITS: growth(write_source(work, 1, 1000), write_source(work, 1, 10000))}

    columns = {builder.compiler: dict(common) for builder in builders}
    elsewhere = ("-include", "movenext/gen/compiled_elsewhere.hpp")  # As CMake's copies begin.
    rows = [(count, row, ()) for count, row in COMPILE.items()]
    for count, row, prelude in [*rows, (1, SHARED, elsewhere)]:
        source = write_source(work, count, 2)
        lower(source)
        for builder in builders:
            build = (builder.compiler, *flags, "-O2", "-c", "-o", work / "output.o")
            columns[builder.compiler][row] = median_ratios(
                partial(cost_of, *build, *prelude, output),
                partial(cost_of, *build, "-DNATIVE", source), 3)["time"]
    for builder in builders:
        columns[builder.compiler][PRECOMPILED] = precompiled_over_plain(builder)
    return Table("Build cost", columns, GOALS)
