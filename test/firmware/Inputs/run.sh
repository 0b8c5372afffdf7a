#!/usr/bin/env bash
# Builds a firmware test and runs it. Without a heap, it also checks that nothing refers to one.
#
# usage: run.sh TOOL SOURCE PROGRAM TARGET [FLAG...]
#   TARGET  m0 or m3, which run in QEMU, or host
# $SOURCES may name more files of the program, and $CLANG a Clang that is to compile for QEMU.
set -euo pipefail
tool=$1 source=$2 program=$3 target=$4
shift 4
inputs=$(dirname "$0")
root=$inputs/../../..
example=$root/examples/firmware
flags=(-std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I"$inputs"
  -I"$root/runtime/include" "$@")

if [[ $target == host ]]; then
  compiler=${CXX:-g++} nm=nm
  link=(-pthread)
  run=("$(realpath "$program")")
else
  compiler=arm-none-eabi-g++ nm=arm-none-eabi-nm
  flags=(-mcpu="cortex-$target" -mthumb -fno-exceptions -fno-rtti "${flags[@]}")
  link=("$example/startup.cpp" -T"$example/link.ld" -nostartfiles --specs=nano.specs)
  [[ $* == *-DMOVENEXT_NO_HEAP* ]] || link+=(--specs=nosys.specs)
  [[ $target == m0 ]] && machine=microbit || machine=lm3s6965evb
  # With -icount, the timer's interrupts fall on the same instructions in each run.
  run=(qemu-system-arm -M "$machine" -display none -icount shift=6,sleep=off -chardev stdio,id=out
    -semihosting-config enable=on,chardev=out -kernel "$program")
fi

compile=("$tool" compile "$compiler" "${flags[@]}" -c)
if [[ -n ${CLANG-} ]]; then
  # It takes GCC's library, but not GCC's own headers.
  mapfile -t folders < <("$compiler" "${flags[@]}" -xc++ -E -v /dev/null 2>&1 |
    sed -n 's,^ \(/[^ ]*/arm-none-eabi/include[^ ]*\)$,-isystem\1,p')
  compile=("$tool" compile "$CLANG" --target=arm-none-eabi -fshort-enums -nostdlibinc
    "${folders[@]}" "${flags[@]}" -c)
  link+=("-Wl,-z,noexecstack")
fi

"${compile[@]}" "$source" -o "$program.o"
for other in ${SOURCES-}; do
  "${compile[@]}" "$other" -o "$other.o"
  link=("$other.o" "${link[@]}")
done
"$compiler" "${flags[@]}" "$program.o" "${link[@]}" -o "$program"
if [[ $* == *-DMOVENEXT_NO_HEAP* && ${flags[*]} == *-fno-exceptions* ]]; then
  [[ $target == host ]] && linked=$program.o || linked=$program
  # newlib's `atexit` has a weak reference, which links nothing.
  if $nm "$linked" | grep -E ' [UT] (_?(malloc|calloc|realloc|free)(_r)?|_Z(nw|na|dl|da)[jmP].*)$' |
    grep -vE '_Znw[jm]Pv'; then
    echo "it refers to the heap" >&2
    exit 2
  fi
fi
timeout 300 "${run[@]}" < /dev/null
