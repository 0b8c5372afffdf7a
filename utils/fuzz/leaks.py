"""The ways to put the address of a U in a slot."""
from dice import Dice

# Each is a U. With `{place}` an xvalue, only those that bind a reference to it compile.
_BY_REFERENCE = (
    "keep({slot}, {place})",
    "keeper({slot}, {place})",
    "std::invoke(keep, {slot}, {place})",
    "std::apply(keep, std::forward_as_tuple({slot}, {place}))",
    "[](Slot& to, const U& from) {{ return to = &from, 0u; }}({slot}, {place})",
    "[](Slot& to, const auto& from) {{ return keep(to, from); }}({slot}, {place})",
    "keep({slot}, std::max({place}, nothing))",
    "keep({slot}, static_cast<const U&>({place}))")
_BY_POINTER = (
    "({slot} = {pointer}, 0u)",
    "({slot} = {pointer}, 0u)",
    "keep_pointer({slot}, {pointer})",
    "((void)std::exchange({slot}, {pointer}), 0u)",
    "[&] {{ return {slot} = {pointer}, 0u; }}()")
_POINTERS = ("&{}", "&{}", "&{}", "&({})", "std::addressof({})", "&std::cref({}).get()",
             "&(flip() ? {0} : {0})", "&(note(0u), {})", "(&{} + 0)",
             "reinterpret_cast<Slot>(reinterpret_cast<std::uintptr_t>(&{}))")


def pointer_to(dice: Dice, place: str) -> str:
    return dice.pick(_POINTERS).format(place)


def leak(dice: Dice, slot: str, place: str, is_lvalue: bool = True) -> str:
    """An expression of type U, after which `slot` points to `place`."""
    if is_lvalue and dice.chance(0.6):
        return dice.pick(_BY_POINTER).format(slot=slot, pointer=pointer_to(dice, place))
    return dice.pick(_BY_REFERENCE).format(slot=slot, place=place)
