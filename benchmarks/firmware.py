#!/usr/bin/env python3
"""Prints the size of two firmware programs, each written in three ways.

    firmware.py [--tool MOVENEXT] [--keep DIR]

Each figure is of a whole image at -Os, with its vectors, startup code and what it takes from
newlib-nano. Flash holds the code and the initial data, and RAM the static data.
"""
import argparse
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE, RIVALS = ROOT / "examples/firmware", ROOT / "benchmarks/firmware"
CPUS = {"M3": "cortex-m3", "M0": "cortex-m0"}
FLAGS = ["-mthumb", "-Os", "-fno-exceptions", "-fno-rtti", "-fno-use-cxa-atexit",
         "-ffunction-sections", "-fdata-sections", f"-I{EXAMPLE}", f"-T{EXAMPLE / 'link.ld'}",
         "-nostartfiles", "--specs=nano.specs", "--specs=nosys.specs", "-Wl,--gc-sections",
         str(EXAMPLE / "startup.cpp")]
PROGRAMS = {
    "Two blinkers": {"movenext": RIVALS / "blink_async.cpp",
                     "C++20 coroutines": RIVALS / "blink_coroutines.cpp",
                     "by hand": RIVALS / "blink_switch.cpp"},
    "The example": {"movenext": EXAMPLE / "main.cpp",
                    "C++20 coroutines": RIVALS / "console_coroutines.cpp",
                    "by hand": RIVALS / "console_switch.cpp"},
}


def measure(compiler: list[str], source: Path, cpu: str, folder: Path) -> tuple[int, int]:
    """Builds an image, and gives what it takes of flash and of RAM."""
    image = folder / f"{source.stem}-{cpu}.elf"
    subprocess.run([*compiler, f"-mcpu={cpu}", *FLAGS, source, "-o", image], check=True)
    sizes = subprocess.check_output(["arm-none-eabi-size", image], text=True)
    text, data, bss = map(int, sizes.splitlines()[1].split()[:3])
    return text + data, data + bss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tool", default=str(ROOT / "build/bin/movenext"))
    parser.add_argument("--keep", type=Path, help="leave the images in this folder")
    options = parser.parse_args()
    plain = ["arm-none-eabi-g++", "-std=c++20"]
    lowered = [options.tool, "compile", "arm-none-eabi-g++", "-std=c++17", "-DMOVENEXT_NO_HEAP",
               f"-I{ROOT / 'runtime/include'}"]

    columns = [f"{name} {memory}" for name in CPUS for memory in ("flash", "RAM")]
    print("| Program | Written with |", " | ".join(columns), "|")
    print("|---|---|" + "--:|" * len(columns))
    with tempfile.TemporaryDirectory() as scratch:
        for program, forms in PROGRAMS.items():
            for form, source in forms.items():
                compiler = lowered if form == "movenext" else plain
                sizes = [size for cpu in CPUS.values()
                         for size in measure(compiler, source, cpu, options.keep or Path(scratch))]
                print(f"| {program} | {form} |", " | ".join(map(str, sizes)), "|")


if __name__ == "__main__":
    main()
