"""Random capture lists.

C++ leaves the order of a closure's members open, so at most one capture of a list has effects.
"""
from dataclasses import replace

from dice import Dice
from expressions import Expressions
from scope import Kind, Name, Scope


def _copied(name: Name, is_mutable: bool) -> Name:
    return name if is_mutable or name.kind is not Kind.NUMBER else replace(name, kind=Kind.CONSTANT)


def capture_list(dice: Dice, outer: Scope, is_mutable: bool) -> tuple[str, Scope]:
    """Returns the text between the brackets, and the scope of the lambda's parameters."""
    inner = outer.enclosed()
    if dice.chance(0.3):
        return "&", inner
    local = {key: name for key, name in inner.names.items() if name.is_local}
    inner.names = {key: name for key, name in inner.names.items() if not name.is_local}
    plain = [key for key, name in local.items() if name.text == key]
    copyable = [key for key in plain if local[key].kind in (Kind.NUMBER, Kind.CONSTANT)]
    objs = [key for key in plain if local[key].kind is Kind.OBJ]
    if objs:
        copyable.append(dice.pick(objs))

    style = dice.pick(("default", "explicit", "initialiser"))
    captures = []
    for key in plain:
        if key in copyable and style != "initialiser" and dice.chance(0.7):
            inner.names[key] = _copied(local[key], is_mutable)
            captures += [key] if style == "explicit" else []
        elif dice.chance(0.4):
            inner.names[key] = local[key]
            captures.append(f"&{key}")
    if style == "default":
        captures.insert(0, "=")
    elif style == "initialiser":
        key, make = f"c{dice.serial()}", Expressions(dice, outer)
        kind, value = dice.pick(((Kind.NUMBER, make.number), (Kind.OBJ, make.new_obj)))
        captures.append(f"{key} = {value(2)}")
        inner.names[key] = _copied(Name(kind, key), is_mutable)
    inner.taken = {capture.lstrip("&").split(" ")[0] for capture in captures}
    return ", ".join(captures), inner
