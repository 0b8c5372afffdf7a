#!/usr/bin/env bash
# Checks the format of the sources, and runs the static analysers on them.
set -euo pipefail
cd "$(dirname "$0")/.."
source utils/prerequisites.sh
install_packages "${tool_packages[@]}" clang-format-22 clang-tidy-22 libclang-rt-22-dev \
  libgtest-dev libasio-dev libboost-dev libcsmith-dev flake8 mypy git python3-selenium qt6-base-dev

# The inputs of lit's tests and of the tutorial are left out: their layout is often the point.
mapfile -t sources < <(git ls-files {include,lib,tools,runtime,examples,benchmarks,utils}/ \
  test/runtime/ | grep -E '\.(h|hpp|cpp)$')
mapfile -t scripts < <(git ls-files '*.py')
status=0

echo "== clang-format"
clang-format-22 --dry-run --Werror "${sources[@]}" || status=1

echo "== flake8 and mypy"
flake8 "${scripts[@]}" || status=1
# Each folder of scripts is a program of its own, and two may have a module of the same name.
for folder in $(dirname "${scripts[@]}" | sort -u); do
  mypy --strict --scripts-are-modules --no-error-summary "$folder"/*.py || status=1
done

# The runtime is checked through its unit tests, and the examples as an editor sees them.
echo "== clang-tidy"
cmake -S . -B build/tidy -G Ninja --log-level=WARNING -DMOVENEXT_BUILD_TESTS=ON \
  -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
ninja -C build/tidy -t targets all | grep -o '^lib/.*\.inc' | xargs -r ninja -C build/tidy --quiet
# A unity source takes its checks from the folder that it is in.
install -m 644 test/runtime/.clang-tidy build/tidy/test/runtime
run-clang-tidy-22 -quiet -hide-progress -p build/tidy -j "$(nproc)" \
  '/(tools/\w+|examples)/\w+\.cpp$' '/(lib|test/runtime)/CMakeFiles/.*/Unity/' || status=1
# No build lists what the scripts compile. The fuzzer's part has a second form, for the twins.
for form in -UTWIN -DTWIN; do
  clang-tidy-22 --quiet utils/*/*.[ch]pp -- -std=c++17 -Iruntime/include \
    -isystem /usr/include/csmith -DMOVENEXT_EDITOR $form || status=1
done
exit $status
