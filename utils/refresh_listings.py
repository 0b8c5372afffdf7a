#!/usr/bin/env python3
"""Rewrites each listing of docs/lowering.md and README.md with what the tool gives today.

A comment before each fenced block says what belongs in it. Files are in docs/lowering/.

    <!-- source FILE FUNCTION... -->   async functions as they are written
    <!-- region FILE NAME -->          the lines between `// begin: NAME` and `// end: NAME`
    <!-- lowered FILE FUNCTION -->     all that replaces a function
    <!-- body FILE FUNCTION -->        the statements in the `try` of its `move_next`
    <!-- pass FILE FUNCTION PASS -->   the function after a pass
    <!-- explain FILE FUNCTION TITLE... -->   those tables of `movenext explain`
    <!-- run FILE [OPTION...] -->      what `movenext run` prints
    <!-- outline FILE FUNCTION -->     lines of `lowered`, with … for whatever is left out

An outline is only checked, and never rewritten. It may add a comment at the end of a line.
"""
from __future__ import annotations

import argparse
import difflib
import functools
import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "docs/lowering"
BLOCK = re.compile(r"^(?:<!-- (?P<request>.*) -->\n)?```(?P<language>\w*)\n(?:.*\n)*?```$", re.M)


class Listings:
    def __init__(self, tool: Path) -> None:
        self.tool = tool
        self.makers: dict[str, Callable[..., str]] = {
            "source": self.source, "region": self.region, "lowered": self.lowered,
            "body": self.body, "pass": self.after_pass, "explain": self.explain, "run": self.run}

    @functools.cache
    def call(self, *arguments: str) -> str:
        done = subprocess.run([self.tool, *arguments], cwd=PROGRAMS, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode != 0:
            sys.exit(f"{done.stdout}movenext {' '.join(arguments)}: status {done.returncode}")
        return done.stdout

    def report(self, file: str) -> Any:
        return json.loads(self.call("explain", file, "--json"))

    def function(self, file: str, name: str) -> Any:
        for function in self.report(file)["functions"]:
            if function["name"] == name:
                return function
        sys.exit(f"{file} has no async function named {name}")

    def source(self, file: str, *names: str) -> str:
        lines = self.report(file)["source"].splitlines()
        functions = [self.function(file, name) for name in names]
        return "\n\n".join("\n".join(lines[f["firstLine"] - 1:f["lastLine"]]) for f in functions)

    def region(self, file: str, name: str) -> str:
        text = (PROGRAMS / file).read_text()
        return text.split(f"// begin: {name}\n")[1].split(f"// end: {name}\n")[0]

    def lowered(self, file: str, name: str) -> str:
        function, listing = self.function(file, name), self.report(file)["lowered"]
        own = [index for index, line in enumerate(listing["sourceLines"])
               if line and function["firstLine"] <= line <= function["lastLine"]]
        return "\n".join(listing["text"].splitlines()[own[0]:own[-1] + 1])

    def body(self, file: str, name: str) -> str:
        marks = self.function(file, name)["loweredLines"]
        lines = self.report(file)["lowered"]["text"].splitlines()[marks["start"]:marks["exception"]]
        first_try = next(index for index, line in enumerate(lines) if line.strip() == "try {")
        last_catch = max(index for index, line in enumerate(lines) if "catch (...)" in line)
        return "\n".join(lines[first_try + 1:last_catch])

    def after_pass(self, file: str, name: str, wanted: str) -> str:
        bodies = {step["name"]: step["body"] for step in self.function(file, name)["passes"]}
        return str(bodies[wanted]["text"])

    def explain(self, file: str, name: str, *titles: str) -> str:
        parts = self.call("explain", file, "--function", name).split("\n\n")
        return "\n\n".join(part for part in parts if part.lstrip().startswith(titles))

    def run(self, file: str, *options: str) -> str:
        return self.call("run", file, *options)

    def check_outline(self, outline: list[str], file: str, name: str) -> None:
        def code(line: str) -> str:
            return re.sub(r"(?<=\S) +//.*", "", line).strip()

        real = "".join(f"{code(line)}\n" for line in self.lowered(file, name).splitlines())
        pattern = ""
        for line in map(code, outline):
            parts = (re.escape(part) for part in line.split("…"))
            pattern += r"(?:.*\n)*?" if line == "…" else ".*".join(parts) + r"\n"
            if not re.search(f"^{pattern}", real, re.M):
                sys.exit(f"the output for {name} does not go on as its outline does, with: {line}")

    def refresh(self, block: re.Match[str]) -> str:
        if block["language"] in ("sh", "cmake"):
            return block[0]
        kind, *arguments = (block["request"] or "nothing").split()
        if kind == "outline":
            self.check_outline(block[0].splitlines()[2:-1], *arguments)
            return block[0]
        if kind not in self.makers:
            sys.exit(f"no comment says where this listing comes from:\n{block[0]}")
        text = textwrap.dedent(self.makers[kind](*arguments)).strip("\n")
        return f"<!-- {block['request']} -->\n```{block['language']}\n{text}\n```"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path,
                        default=[ROOT / "docs/lowering.md", ROOT / "README.md"])
    parser.add_argument("--movenext", type=Path, default=ROOT / "build/bin/movenext")
    parser.add_argument("--check", action="store_true",
                        help="change nothing; show what is stale, and fail if anything is")
    options = parser.parse_args()
    if not options.movenext.is_file():
        parser.error(f"there is no {options.movenext}: build it, or name it with --movenext")

    listings, status = Listings(options.movenext.resolve()), 0
    for page in options.pages:
        old = page.read_text(encoding="utf-8")
        new = BLOCK.sub(listings.refresh, old)
        if not options.check:
            page.write_text(new, encoding="utf-8")
        elif new != old:
            sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), new.splitlines(True),
                                                       str(page), "the tool's output"))
            print("stale listings: run utils/refresh_listings.py, and read the text around them")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
