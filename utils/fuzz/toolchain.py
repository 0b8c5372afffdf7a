"""Builds many programs with one compiler, one set of flags and one precompiled header."""
from pathlib import Path

from commands import HERE, STANDARD, run


class Toolchain:
    def __init__(self, cxx: str, flags: tuple[str, ...], prelude: str, work: Path) -> None:
        work.mkdir(exist_ok=True)
        self.is_clang = "clang" in run("find the compiler", cxx, "--version").stdout
        header = work / "precompiled.hpp"
        header.write_text(f'#include "{prelude}"\n')
        self._work = work
        self._objects: list[Path] = []
        self._command: list[str | Path] = [cxx, STANDARD, "-pthread", f"-I{HERE}", *flags]
        run("precompile", *self._command, "-x", "c++-header", header,
            *["-fpch-instantiate-templates"] * self.is_clang,
            "-o", f"{header}.{'pch' if self.is_clang else 'gch'}")
        self._command += ["-include", header]
        self._command += (["-fno-caret-diagnostics", "-ferror-limit=0"] if self.is_clang
                          else ["-fno-diagnostics-show-caret"])

    def add_library(self, source: Path) -> None:
        """Compiles a source once, to be linked into every program."""
        self._objects.append(self._work / f"{source.stem}.o")
        run(f"build {source.name}", *self._command, "-c", source, "-o", self._objects[-1])

    def build(self, step: str, source: Path, program: Path, *warnings: str) -> str:
        """Returns what the compiler warned of."""
        return run(step, *self._command, *warnings, source, *self._objects, "-o", program).stderr
