"""GoogleTest's library with a pause before each statement, beside the same on plain coroutines."""
import subprocess
from functools import partial
from pathlib import Path

from measure import HERE, RUNTIME, Builder, Figures, cost_of, median_ratios
from table import Table

GOOGLETEST = Path("/usr/src/googletest/googletest")
FLAGS = ("-std=c++20", "-O2", "-w", "-pthread", f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include")
MARKED = GOOGLETEST / "src/gtest.cc"
# A coroutine can have no `return` in a macro, and no await in a handler.
LEFT_PLAIN = "ParseGoogleTestFlag HandleExceptionsInMethodIfSupported"
PEER = "clang++-22"
ROWS = ("run time", "code size", "compile time")


def build(builder: Builder, kind: str, plain: list[Path]) -> tuple[Path, Figures]:
    """Returns the test program, and what the marked source costs."""
    source, code = builder.work / f"{kind}.cpp", builder.work / f"{kind}.o"
    # Clang's bindings are a package of the system's Python.
    subprocess.run(["/usr/bin/python3", "-B", HERE.parent / "utils/real/marking.py", kind, MARKED,
                    source, LEFT_PLAIN, *FLAGS], check=True)
    if kind == "lowered":
        subprocess.run([builder.tool, source, "-w", "-o", source.with_suffix(".out.cpp"), "--",
                        *FLAGS, RUNTIME], check=True, env={"CXX": PEER, "PATH": "/usr/bin"})
        source = source.with_suffix(".out.cpp")
    seconds = cost_of(PEER, *FLAGS, RUNTIME, "-c", source, "-o", code)["time"]
    size = subprocess.run(["size", code], check=True, capture_output=True, text=True).stdout
    program = builder.work / f"real-{kind}"
    subprocess.run([PEER, "-pthread", code, *plain, "-o", program], check=True)
    return program, {"code size": float(size.splitlines()[1].split()[0]), "compile time": seconds}


def report(builders: list[Builder], pairs: int) -> Table:
    builder = builders[0]
    others = set(GOOGLETEST.glob("src/*.cc")) - {MARKED, GOOGLETEST / "src/gtest-all.cc"}
    plain = []
    for source in (*sorted(others), GOOGLETEST / "test/googletest-printers-test.cc"):
        plain.append(builder.work / f"{source.stem}.o")
        subprocess.run([PEER, *FLAGS, "-c", source, "-o", plain[-1]], check=True)
    (ours, mine), (theirs, peers) = (build(builder, kind, plain) for kind in ("lowered", "native"))
    run = median_ratios(partial(cost_of, ours, "--gtest_repeat=100"),
                        partial(cost_of, theirs, "--gtest_repeat=100"), max(1, pairs // 2))
    ratios = {"run time": run["time"]} | {row: mine[row] / peers[row] for row in mine}
    return Table("Real code, over plain coroutines", {PEER: ratios}, dict.fromkeys(ROWS, 1.0))
