"""Text that spells an async program and its synchronous twin at once."""
import re

_CHOICE = re.compile("«([^«»]*)¦([^«»]*)»")


def either(lowered: str, twin: str) -> str:
    """Text that differs between the two. Choices may nest."""
    return f"«{lowered}¦{twin}»"


ASYNC = either("[[async]] ", "")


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
