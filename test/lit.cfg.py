"""Configuration of lit, which runs every test that drives the movenext program.

    lit [-Dmovenext=TOOL] [-Doutput=DIR] [-Dslow] test/execution/x.cpp

TOOL is `bin/movenext` in a build tree, by default that of `build/`. The tests write under DIR, by
default `build/lit`. A test is a `.cpp` or `.test` file outside any `Inputs` folder. Its RUN lines
go to bash, and may use FileCheck, not, count, split-file and the following.

%movenext         the tool
%gxx, %clangxx    g++ and clang++-22, in C++17 with the runtime's include path; a later -std wins
%sanitize         flags for ASan and UBSan, with every finding fatal
%lower_and_run    Lowers the test, builds it with both compilers under %sanitize, runs both
                  programs, and prints their output, which must be the same. Arguments are flags
                  for the tool and the compilers: `%lower_and_run -std=c++20 | FileCheck %s`.
%cmake            cmake
%build_dir        the build tree that holds the tool
%source_dir       the root of the repository
%runtime_include  the runtime's include path
%python           the Python that runs lit
%{gcc-7}          the compiler of one of targets.py
%twins, %units    twin.py and units.py, for the target whose name follows

Features for REQUIRES: `slow` (set by -Dslow), `libc++`, `x86-64`, `mount-namespaces`, and each of
OPTIONAL_PROGRAMS, OPTIONAL_FILES, OPTIONAL_MODULES and the targets.
"""
from __future__ import annotations

import importlib.util
import os
import platform
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

OPTIONAL_PROGRAMS = ["aarch64-linux-gnu-g++", "arm-none-eabi-g++", "ccache", "chromedriver",
                     "chromium", "clang++-14", "clangd-22", "csmith", "dpkg-deb", "gdb",
                     "meson", "qemu-aarch64", "qemu-system-arm", "spin"]
OPTIONAL_FILES = {"asio": "/usr/include/asio.hpp", "boost": "/usr/include/boost/version.hpp",
                  "fmt": "/usr/include/fmt/core.h",
                  "googletest": "/usr/src/googletest/googletest/test",
                  "qt": "/usr/lib/qt6/libexec/moc"}
OPTIONAL_MODULES = {"python-clang": "clang", "selenium": "selenium"}

tests = Path(__file__).resolve().parent
source_dir = tests.parent
runtime_include = source_dir / "runtime/include"
params = lit_config.params
tool = Path(params.get("movenext", source_dir / "build/bin/movenext")).resolve()
if not tool.is_file():
    lit_config.fatal(f"there is no {tool}: build it, or name another with -Dmovenext=TOOL")

targets = runpy.run_path(str(tests / "targets.py"))

config.name = "movenext"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(Path(params.get("output", source_dir / "build/lit")).resolve())

llvm_tools = params.get("llvm_tools", "/usr/lib/llvm-22/bin")
config.environment["PATH"] = os.pathsep.join([llvm_tools, os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.environment.update(targets["environment"]())
config.environment["MOVENEXT_VERIFY"] = "1"
config.environment["ASAN_OPTIONS"] = "detect_stack_use_after_return=1"
config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"

config.available_features.update(name for name in OPTIONAL_PROGRAMS if shutil.which(name))
config.available_features.update(name for name, path in OPTIONAL_FILES.items()
                                 if Path(path).exists())
config.available_features.update(name for name, module in OPTIONAL_MODULES.items()
                                 if importlib.util.find_spec(module))
config.available_features.update(name for name, target in targets["TARGETS"].items()
                                 if target.is_installed())
if Path(targets["CACHE"], "ld-2.33").exists():
    config.available_features.add("ld-2.33")
if Path(llvm_tools, "../include/c++/v1/vector").exists():
    config.available_features.add("libc++")
if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
if subprocess.run("unshare --map-root-user --mount true", shell=True,
                  capture_output=True).returncode == 0:
    config.available_features.add("mount-namespaces")
if "slow" in params:
    config.available_features.add("slow")


def words(*arguments: object) -> str:
    return shlex.join(map(str, arguments))


compiler_flags = ["-std=c++17", "-pthread", f"-I{runtime_include}"]
# A substitution may use those below it.
config.substitutions += [
    ("%lower_and_run", words("bash", tests / "Inputs/lower-and-run.sh")
     + ' "%s" "%t" "%movenext" "%gxx %sanitize" "%clangxx %sanitize"'),
    ("%twins", '%python -B %source_dir/test/twin.py --tool %movenext --work "%t" --target'),
    ("%units", '%python -B %source_dir/test/units.py --work "%t"' + " --all" * ("slow" in params)),
    *((re.escape(f"%{{{name}}}"), words(target.compiler))
      for name, target in targets["TARGETS"].items()),
    ("%movenext", words(tool)),
    ("%gxx", words("g++", *compiler_flags)),
    ("%clangxx", words("clang++-22", *compiler_flags)),
    ("%sanitize", "-fsanitize=address,undefined -fno-sanitize-recover=all"),
    ("%cmake", words(params.get("cmake", "cmake"))),
    ("%build_dir", words(tool.parent.parent)),
    ("%source_dir", words(source_dir)),
    ("%runtime_include", words(runtime_include)),
    ("%python", words(sys.executable)),
]
