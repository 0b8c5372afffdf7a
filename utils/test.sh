#!/usr/bin/env bash
# Builds everything and runs the tests.
#
# usage: test.sh [--slow] [CMAKE_OPTION...]
#   --slow  Also cross-compile for aarch64, build the tool through FetchContent, try every variant
#           of the twins and all the unit tests on every compiler and under Wine, and
#           make all of GoogleTest's unit tests async.
set -euo pipefail
cd "$(dirname "$0")/.."
source utils/prerequisites.sh

packages=("${tool_packages[@]}" libclang-rt-22-dev clang-14 clangd-22 libc++-22-dev
  googletest libgtest-dev libasio-dev libboost-dev libfmt-dev csmith libcsmith-dev ccache chromium
  chromium-driver file gdb git make meson pkgconf python3 python3-clang-22 python3-selenium
  qt6-base-dev spin libtbb-dev g++-mingw-w64-x86-64-posix wine wine64
  gcc-arm-none-eabi libstdc++-arm-none-eabi-newlib qemu-system-arm)
slow=OFF
if [[ ${1-} == --slow ]]; then
  shift
  slow=ON
  packages+=(g++-aarch64-linux-gnu qemu-user)
fi

install_packages "${packages[@]}"
install_test_compilers
configure -DMOVENEXT_BUILD_TESTS=ON -DMOVENEXT_SLOW_TESTS=$slow "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure -LE lit
# Not through ctest, which would hide lit's progress and its count of tests.
cmake --build build --target check-lit
