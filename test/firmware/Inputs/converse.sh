#!/usr/bin/env bash
# Runs the console of examples/firmware, leaves one line unfinished until that has timed out, and
# prints the answers.
set -euo pipefail
answers=$1.answers
: > "$answers"
{
  printf 'ping\nnonsense\npi'
  for _ in {1..3000}; do
    grep -q timeout "$answers" && break
    sleep 0.1
  done
  printf 'blinks\nquit\n'
} | timeout 400 qemu-system-arm -M lm3s6965evb -display none -serial stdio -semihosting \
  -kernel "$1" > "$answers"
cat "$answers"
