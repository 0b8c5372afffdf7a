"""Text that spells an async program and its synchronous twin at once."""
import re

from dice import Dice

_CHOICE = re.compile("«([^«»]*)¦([^«»]*)»")


def either(lowered: str, twin: str) -> str:
    """Text that differs between the two. Choices may nest."""
    return f"«{lowered}¦{twin}»"


def marked_async(dice: Dice, hot: float = 0.6) -> str:
    """With the chance `hot`, the function may start on the stack and inline its callees."""
    return either("[[async]] ", "") + "[[gnu::hot]] " * dice.chance(hot)


def render(text: str, twin: bool) -> str:
    """Resolves every choice, and indents by the braces that end and start lines."""
    replaced = 1
    while replaced:
        text, replaced = _CHOICE.subn(r"\2" if twin else r"\1", text)
    lines, depth = [], 0
    for line in text.splitlines():
        depth -= line.startswith("}")
        lines.append("  " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
