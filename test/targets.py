"""The compilers and systems, other than this machine's own, that the output is tried on."""
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Where utils/test.sh puts the compilers from conda-forge.
CACHE = Path(os.environ.get("MOVENEXT_TEST_COMPILERS")
             or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache",
                     "movenext-test-compilers"))
MINGW = "x86_64-w64-mingw32-g++-posix"


@dataclass(frozen=True)
class Target:
    compiler: str
    flags: tuple[str, ...] = ()
    runner: tuple[str, ...] = ()

    def is_installed(self) -> bool:
        return all(map(shutil.which, [self.compiler, *self.runner]))


def conda_gcc(version: int) -> Target:
    return Target(f"{CACHE}/gcc-{version}/bin/x86_64-conda-linux-gnu-g++")


TARGETS = {
    "gcc-7": conda_gcc(7),
    "gcc-9": conda_gcc(9),
    "gcc-16": conda_gcc(16),
    "clang-9": Target(f"{CACHE}/clang-9/bin/clang++"),
    "clang-14": Target("clang++-14"),
    "windows": Target(MINGW, runner=("wine",)),
    "no-extensions": Target("g++", ("-DMOVENEXT_NO_EXTENSIONS",)),
}


def environment() -> dict[str, str]:
    """What lets a test find the targets, and Wine find MinGW's own DLLs."""
    def folder_of(library: str) -> str:
        found = subprocess.check_output([MINGW, f"-print-file-name={library}"], text=True)
        return str(Path(found.strip()).resolve().parent)

    libraries = ["libstdc++-6.dll", "libwinpthread-1.dll"] if shutil.which(MINGW) else []
    return {"MOVENEXT_TEST_COMPILERS": str(CACHE), "WINEPREFIX": f"{CACHE}/wine",
            "WINEPATH": ";".join(map(folder_of, libraries)), "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}
