#!/usr/bin/env bash
# Runs a command in a mount namespace of its own, from which all of LLVM is gone, and the libraries
# that only LLVM loads.
set -eu
shopt -s nullglob
if [[ $1 != --inside ]]; then exec unshare --map-root-user --mount bash "$0" --inside "$@"; fi
shift
for folder in /usr/lib/llvm-*/ /usr/lib/clang/ /usr/include/{llvm,clang}*/; do
  if [[ -d $folder ]]; then mount -t tmpfs none "$folder"; fi
done
for library in /usr/lib/*/lib{LLVM,clang,z3,edit}*.so*; do
  if [[ -f $library ]]; then mount --bind /dev/null "$library"; fi
done
exec "$@"
