"""Prints the transitions in `movenext explain --json`, a function to a line.

`a>b` is an ordinary transition, and `a!b` one that needs an exception.
"""
import json
import sys

for function in json.load(sys.stdin)["functions"]:
    steps = sorted(f"{step['from']}{'!' if step['needsException'] else '>'}{step['to']}"
                   for step in function["transitions"])
    print(f"{function['name']}:", *steps)
