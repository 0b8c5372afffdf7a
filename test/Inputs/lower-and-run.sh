#!/usr/bin/env bash
# The work behind %lower_and_run. TOOL, GCC and CLANG are shell commands.
#
# usage: lower-and-run.sh SOURCE TEMPORARY_PREFIX TOOL GCC CLANG [FLAG...]
set -euo pipefail
source=$1 prefix=$2 tool=$3 gcc=$4 clang=$5
shift 5
flags=(-std=c++17 -iquote "$(dirname "$source")" "$@")

invoke() { eval "$1" '"${@:2}"'; }

build_and_run() {
  invoke "$2" "${flags[@]}" "$prefix.lowered.cpp" -o "$prefix.$1"
  timeout 120 "$prefix.$1" >"$prefix.$1.out" || {
    echo "the program built by $1 ended with status $?, after this output:" >&2
    cat "$prefix.$1.out" >&2
    return 1
  }
}

invoke "$tool" "$source" -o "$prefix.lowered.cpp" -- "${flags[@]}"
build_and_run gcc "$gcc"
build_and_run clang "$clang"
diff -u "$prefix.gcc.out" "$prefix.clang.out" >&2
cat "$prefix.gcc.out"
