"""Random types that hold an object in their own bytes, and the ways to initialise one in place."""
from dataclasses import dataclass

from dice import Dice


@dataclass(frozen=True)
class Holder:
    type: str
    arguments: str  # Those of its constructor, or the elements of its braces.
    access: str     # The innermost object, given the holder `{}`.
    is_aggregate: bool = False

    def around(self, spelled: str, arguments: str, access: str,
               is_aggregate: bool = False) -> "Holder":
        return Holder(spelled, arguments, self.access.format(access), is_aggregate)


class Holders:
    """Nothing here copies the object, unless `may_return` lets a function return it."""

    def __init__(self, dice: Dice, may_return: bool) -> None:
        self.dice = dice
        self.may_return = may_return

    def wrap(self, inner: Holder) -> Holder:
        dice = self.dice
        if not inner.is_aggregate and dice.chance(0.25):
            inner = dice.pick((
                inner.around(f"std::pair<{inner.type}, U>", f"{inner.arguments}, 0u", "{}.first"),
                inner.around(f"std::tuple<U, {inner.type}>", f"0u, {inner.arguments}",
                             "std::get<1>({})")))
        if not inner.is_aggregate and dice.chance(0.25):
            inner = dice.pick((
                inner.around(f"std::optional<{inner.type}>", f"std::in_place, {inner.arguments}",
                             dice.pick(("(*{})", "{}.value()"))),
                inner.around(f"std::variant<char, {inner.type}>",
                             f"std::in_place_index<1>, {inner.arguments}", "std::get<1>({})")))
        if dice.chance(0.2):
            # GCC 12 can crash on a lambda in the braces of an array.
            element = Holders(dice, may_return=False).value(inner)
            inner = dice.pick((
                inner.around(f"std::array<{inner.type}, 1>", f"{{{element}}}",
                             dice.pick(("{}[0]", "{}.front()", "std::get<0>({})")), True),
                inner.around(f"Shell<{inner.type}>", f"0u, {self.value(inner)}", "{}.part", True),
                inner.around(f"Row<{inner.type}>", f"{{{element}}}", "{}.parts[0]", True)))
        return inner

    def value(self, holder: Holder, depth: int = 2) -> str:
        """A prvalue, as a postfix expression."""
        spelled = holder.type
        if depth == 0 or self.dice.chance(0.4):
            if holder.is_aggregate or self.dice.chance(0.4):
                return f"{spelled}{{{holder.arguments}}}"
            return f"{spelled}({holder.arguments})"
        inner = self.value(holder, depth - 1)
        # A plain lambda cannot await.
        may_return = self.may_return and "await " not in inner
        return self.dice.weighted(
            (2, f"({inner})"),
            (3, f"(flip() ? {inner} : {self.value(holder, 0)})"),
            (0.5, f"(flip() ? {inner} : throw Error(0u))"),
            (2, f"(note(0u), {inner})"),
            (1, f"static_cast<{spelled}>({inner})"),
            (1, f"(({spelled}){inner})"),
            (1, f"{spelled}({inner})"),
            (2 * may_return, f"[&] {{ return {inner}; }}()"),
            (2 * may_return, f"made_by([&] {{ return {inner}; }})"))

    def declaration(self, holder: Holder, name: str, const: str) -> str:
        """`const` is the qualifier with its space, or nothing."""
        spelled, value = const + holder.type, self.value(holder)
        return self.dice.weighted(
            (3, f"{spelled} {name} = {value}"),
            (2, f"{const}auto {name} = {value}"),
            (1, f"{const}auto&& {name} = {value}"),
            (2 * bool(const), f"{spelled}& {name} = {value}"),
            (0.5 * (not const), f"decltype(auto) {name} = {value}"),
            (2, f"{spelled} {name}{{{holder.arguments}}}"),
            (2 * holder.is_aggregate, f"{spelled} {name} = {{{holder.arguments}}}"),
            (2 * (not holder.is_aggregate), f"{spelled} {name}({holder.arguments})"))
