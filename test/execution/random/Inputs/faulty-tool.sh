#!/bin/bash
# Runs $MOVENEXT INPUT -o OUTPUT ..., then makes the program of seed 2 trace one more line.
set -e
"$MOVENEXT" "$@"
sed -i 's/\(program(2u, [a-z]*\), entry)/\1, [](U n) { return note(12345), entry(n); })/' "$3"
