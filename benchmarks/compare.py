"""Prints what movenext costs, as ratios to its peers, from one run on this machine."""
import argparse
import tempfile
from pathlib import Path

import parallel
import programs
import real_code
import tool_cost
from measure import Builder

SECTIONS = {"real-size": programs.real_size, "general": programs.general,
            "workloads": programs.small, "compact": programs.compact,
            "real-code": real_code.report, "runtime": programs.runtime,
            "parallel": parallel.report, "tool": tool_cost.report}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, required=True, help="the movenext program")
    parser.add_argument("--cxx", action="append", help="a compiler (default: g++ and clang++-22)")
    parser.add_argument("--pairs", type=int, default=20, help="back-to-back pairs of runs")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run just this section")
    parser.add_argument("--chart", type=Path, help="also draw the workloads in this SVG file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        builders = [Builder(arguments.tool.resolve(), compiler, Path(work))
                    for compiler in arguments.cxx or ["g++", "clang++-22"]]
        for name in arguments.only or SECTIONS:
            table = SECTIONS[name](builders, arguments.pairs)
            print(table.markdown(), flush=True)
            if name == "real-size" and arguments.chart:
                arguments.chart.write_text(table.chart())


if __name__ == "__main__":
    main()
