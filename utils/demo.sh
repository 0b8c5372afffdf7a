#!/usr/bin/env bash
# Builds the tool, then lowers an example, shows its state machine, builds it and runs it.
set -euo pipefail
cd "$(dirname "$0")/.."
source utils/prerequisites.sh
example=examples/fetch_title.cpp

install_packages "${tool_packages[@]}"
echo "== Building the tool, which takes a few minutes the first time"
configure
cmake --build build --target movenext --parallel "$(nproc)"

show() {
  echo
  echo "== $*"
  "$@"
}
show build/bin/movenext --no-line-directives $example
show build/bin/movenext run $example
