"""Compares the tool's diagnostics with those that a file's comments ask for.

usage: verify.py TOOL SCRATCH FILE [FLAGS...]

A line expects a diagnostic with a comment such as `// error: some words`, or `warning`, `remark` or
`note`. One line may have several, and a comment on a line of its own speaks of the code above it.
Any other error, warning or remark fails the test, and so does any trace of how the tool parses.
`// fix: text` says that the line must contain the text once the fix-its are applied.

If FILE is Markdown, each `cpp` listing in it is a file, with the runtime included. The flags of a
listing are on a line `// flags: ...`.
"""
from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

EXPECTATION = re.compile(r"// (error|warning|remark|note|fix): (.*?)\s*(?=// \w+: |$)")
DIAGNOSTIC = re.compile(
    r"^(?:(.+?):(\d+):\d+: )?(?:fatal )?(error|warning|remark|note): (.*)$", re.M)
FIX = re.compile(r'^fix-it:".*":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$', re.M)
TRACE = re.compile(r"coroutine(?!\.hpp)|promise|return_value|return_void|parsing|await_result_t"
                   r"|operator..await|'co_return' cannot be used in (?!an async)")


def expectations(lines: list[str]) -> list[tuple[int, str, str]]:
    found = []
    code_line = 0
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith("//"):
            code_line = number
        found += [(code_line, kind, text) for kind, text in EXPECTATION.findall(line)]
    return found


def apply_fixes(lines: list[str], output: str) -> list[str]:
    fixed = list(lines)
    fixes = [(int(line), int(first), int(last), text)
             for line, first, _, last, text in FIX.findall(output)]
    for line, first, last, text in sorted(fixes, reverse=True):
        fixed[line - 1] = fixed[line - 1][:first - 1] + text + fixed[line - 1][last - 1:]
    return [line.split("//")[0] for line in fixed]


def verify(tool: str, source: Path, flags: list[str]) -> list[str]:
    run = subprocess.run([tool, "check", source, "--", "-fdiagnostics-parseable-fixits", *flags],
                         capture_output=True, text=True)
    lines = source.read_text().splitlines()
    expected = expectations(lines)
    problems = []
    if run.returncode != any(kind == "error" for _, kind, _ in expected):
        problems.append(f"{source}: exit status {run.returncode}\n{run.stderr}")

    for file, line, kind, text in DIAGNOSTIC.findall(run.stderr):
        place = int(line) if file == str(source) else None
        match = next((one for one in expected if one[:2] == (place, kind) and one[2] in text), None)
        if match:
            expected.remove(match)
        if (not match and kind != "note") or TRACE.search(text) or file.endswith("parsing.hpp"):
            problems.append(f"{file}:{line}: unexpected {kind}: {text}")

    fixed = apply_fixes(lines, run.stderr)
    for line, kind, text in expected:
        if kind != "fix":
            problems.append(f"{source}:{line}: missing {kind}: {text}")
        elif text not in fixed[line - 1]:
            problems.append(f"{source}:{line}: the fix-its give: {fixed[line - 1]}")
    return problems


def verify_listings(tool: str, page: Path, scratch: Path) -> list[str]:
    listings = re.findall(r"^```cpp\n(.*?)^```", page.read_text(), re.M | re.S)
    if not listings:
        return [f"{page}: no listings"]
    scratch.mkdir(parents=True, exist_ok=True)
    problems = []
    for number, listing in enumerate(listings, 1):
        source = scratch / f"listing{number}.cpp"
        source.write_text(f'#include "{Path(__file__).resolve().parent}/listing.hpp"\n{listing}')
        flags = re.search(r"^// flags: (.*)", listing, re.M)
        problems += verify(tool, source, flags[1].split() if flags else [])
    return problems


def main() -> int:
    tool, scratch, file, *flags = sys.argv[1:]
    if file.endswith(".md"):
        problems = verify_listings(tool, Path(file), Path(scratch))
    else:
        problems = verify(tool, Path(file), flags)
    print(*problems, sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
