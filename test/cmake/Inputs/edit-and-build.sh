#!/usr/bin/env bash
# Edits a project step by step, and prints which files each build lowers and compiles.
#
# usage: edit-and-build.sh CMAKE GENERATOR PROJECT
set -eu
cmake=$1
rm -rf "my src" "my build"
split-file "$3" "my src"
"$cmake" -S "my src" -B "my build" -G "$2" "-DCMAKE_PREFIX_PATH=$PWD/moved prefix" >&2
cd "my src"

build() {
  "$cmake" --build "../my build" >../log 2>&1 || echo failed >>../log
  cat ../log >&2
  echo "$1: $(sed -nE -e 's/^\[.*\] (Lowering|Building).*[ /]([a-z]+\.cpp).*/\1 \2/p' -e '/^failed$/p' \
    ../log | LC_ALL=C sort | paste -sd, | sed 's/,/, /g')"
}

build first
build again
"$cmake" "../my build" >&2
build "configured again"
touch main.cpp
build "source touched"
build again
echo 'int added;' >>main.cpp
build "source edited"
echo 'int added_too;' >>value.hpp
build "header edited"
echo '// A comment.' >>parsed_only.hpp
build "header of the tool alone edited"
sed -i /doomed/d main.cpp
rm doomed.hpp
build "header deleted"
build again
echo 'broken' >>main.cpp
build "source broken"
build again
sed -i /broken/d main.cpp
build "source mended"
"$cmake" "../my build" -DCMAKE_CXX_FLAGS=-DCHANGED >&2
build "flags changed"
"$cmake" --build "../my build" --target clean >&2
build cleaned
build again
