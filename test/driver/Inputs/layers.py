"""layers.py ROOT: fails on each #include that runs against the order of the compiler's stages."""
import re
import sys
from pathlib import Path

BUILDS_ON: dict[str, list[str]] = {
    "clang": [],
    "IR": [],
    "Passes": ["IR"],
    "Emit": ["IR"],
    "Parse": ["IR", "clang"],
    "Analysis": ["Parse"],
    "Checks": ["Analysis"],
    "Build": ["Analysis"],
    "Frontend": ["Checks", "Build"],
    "Explain": ["Frontend", "Passes", "Emit"],
    "Launch": [],
    "Driver": ["Explain", "Launch"],
}
INCLUDE = re.compile(r'\s*#\s*include\s*["<](?:\.\./|movenext/)*(\w+)/')


def may_include(stage: str, other: str) -> bool:
    return stage == other or any(may_include(lower, other) for lower in BUILDS_ON[stage])


def main(root: Path) -> int:
    paths = sorted([*root.glob("include/movenext/*/*.h"), *root.glob("lib/*/*.h"),
                    *root.glob("lib/*/*.cpp")])
    assert paths, f"{root} has no sources"
    status = 0
    for path in paths:
        stage = path.parent.name
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            found = INCLUDE.match(line)
            if found and found[1] in BUILDS_ON and not may_include(stage, found[1]):
                print(f"{path.relative_to(root)}:{number}: {stage} must not include {found[1]}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
