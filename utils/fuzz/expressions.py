"""Random expressions whose order of evaluation is fixed.

Operands that C++ leaves unordered run left to right if one of them awaits. The twin gets that
order from braces, and so does the async program when none of them awaits.
"""
from __future__ import annotations

from collections.abc import Callable

from dice import Dice
from dual import either
from scope import Callee, Extra, Kind, Result, Scope

Form = Callable[[], str]


def _ordered(unordered: tuple[str, str, str], braces: tuple[str, str], *operands: str) -> str:
    """Joins operands with `unordered` (opening, separator, closing) or inside `braces`."""
    opening, separator, closing = braces[0], ", ", braces[1]
    if any("await " in operand for operand in operands):
        opening, separator, closing = map(either, unordered, (opening, separator, closing))
    return opening + separator.join(operands) + closing


class Expressions:
    """Each method takes the depth that is left, and returns a unary or tighter expression."""

    def __init__(self, dice: Dice, scope: Scope, may_assign: bool = True) -> None:
        self.dice = dice
        self.scope = scope
        self.may_assign = may_assign
        self.awaits = 1 if scope.is_async else 0

    def operand(self) -> Expressions:
        """For operands that may be unsequenced, where an assignment could be undefined."""
        return Expressions(self.dice, self.scope, may_assign=False)

    def literal(self) -> str:
        return f"{self.dice.serial()}u"

    def _named(self, weight: float, *kinds: Kind) -> tuple[float, Form]:
        names = self.scope.of(*kinds)
        return weight if names else 0, lambda: self.dice.pick(names)

    def _called(self, weight: float, result: Result, depth: int,
                pattern: str = "{}") -> tuple[float, Form]:
        callees = self.scope.callees(result)
        return (weight if callees else 0,
                lambda: pattern.format(self.call(self.dice.pick(callees), depth)))

    def _less(self, depth: int) -> int:
        return depth - self.dice.between(1, 2)

    def number(self, depth: int) -> str:
        if depth <= 0:
            return self.dice.call(
                (2, self.literal),
                self._named(5, Kind.NUMBER, Kind.CONSTANT),
                (2, lambda: f"note({self.literal()})"),
                (self.awaits * 1.5, lambda: f"await hop({self.literal()})"),
                (self.awaits * 1.0, lambda: f"await risky({self.literal()})"))
        less, operand = self._less(depth), self.operand()
        return self.dice.call(
            (self.awaits * 3, lambda: f"await hop({self.number(less)})"),
            (self.awaits * 2, lambda: f"await risky({self.number(less)})"),
            (1, lambda: f"risky_now({self.number(less)})"),
            self._called(6, Result.NUMBER, less),
            self._called(6, Result.BOX, less, "U(({}).value)"),
            self._called(4, Result.OBJ, less, "({}).get()"),
            self._called(4, Result.REFERENCE, less, "U({})"),
            (2, lambda: f"({self.condition(less)} ? {self.number(less)} : {self.number(less)})"),
            (0.4, lambda: f"(flip() ? {self.number(less)} : throw Error({self.number(less)}))"),
            (2, lambda: f"({self.effect(less)}, {self.number(less)})"),
            (1, lambda: f"static_cast<U>({self.condition(less)})"),
            (2 * self.may_assign, lambda: f"U(({self.assignment(less)}))"),
            (0.5 * self.may_assign, lambda: f"({operand.place(less)})++"),
            (1, lambda: f"note({self.place(less)})"),
            (2, lambda: f"({self.thing(less)}).get()"),
            (1.5, lambda: f"({operand.thing(less)}).plus({operand.number(less)})"),
            (1, lambda: f"convert({self.number(less)})"),
            (0.5, lambda: "defaulted()"),
            (0.5, lambda: f"adopt(new Pin({self.number(less)}))"),
            (0.4, lambda: self._statement_expression(less)),
            (0.7, lambda: f"total({{{operand.numbers(2, less)}}})"),
            (0.7, lambda: f"U({operand.record(less)}.number)"),
            (0.7, lambda: f"(note({operand.number(less)}) << ({operand.number(less)} & 3u))"),
            (0.7, lambda: f"({operand.obj(less)} << {operand.number(less)}"
                          f" << {operand.number(less)}).get()"),
            (2 * self.scope.is_handler, lambda: "current_error()"),
            (4 * bool(self.scope.pack), self._fold),
            (6, lambda: operand._unordered(less)))

    def numbers(self, count: int, depth: int) -> str:
        return ", ".join(self.number(depth) for _ in range(count))

    def _statement_expression(self, depth: int) -> str:
        # In the step of a `for`, Clang does not let this block redeclare the header's names.
        inner = Expressions(self.dice, self.scope.body(), self.may_assign)
        name = inner.scope.reserve(self.dice)
        declaration = f"Pin {name}{{{inner.number(depth)}}};"
        inner.scope.add(name, Kind.THING)
        return f"(__extension__ ({{ {declaration} {inner.effect(depth)}; {name}.get(); }}))"

    def _fold(self) -> str:
        pack = self.scope.pack
        return self.dice.pick((f"(note(await hop({pack})), ...)",
                               f"static_cast<U>((... && (await risky({pack}) % 3u != 0u)))",
                               f"total({{await hop({pack})...}})"))

    def _unordered(self, depth: int) -> str:
        call = self.dice.pick((("mix(", ", ", ")"), ("Mix(", ", ", ").value"),
                               ("Mix{", ", ", "}.value")))
        braces = ("Mix{", "}.value")

        def number() -> str:
            return self.number(depth)

        text = self.dice.call(
            (2, lambda: _ordered(("", " + ", ""), ("Pair{", "}.sum()"), number(), number())),
            (1, lambda: _ordered(("", " - ", ""), ("Pair{", "}.difference()"), number(), number())),
            (1, lambda: _ordered(call, braces, number(), number(), number())),
            (1, lambda: _ordered(call, braces, self.thing(depth), number())),
            (1, lambda: _ordered(call, braces, number(), self.thing(depth))),
            (1, lambda: _ordered(("mix(", "", ")"), ("Mix{", ", Obj(77)}.value"), number())),
            (1, lambda: _ordered(("sink(", ", ", ")"), ("Sink{", "}.value"),
                                 self.obj(depth), number())))
        return f"(+({text}))" if ".value" in text else f"({text})"

    def condition(self, depth: int) -> str:
        if depth <= 0:
            return self.dice.call((3, lambda: "flip()"),
                                  (self.awaits, lambda: "await hop_if(flip())"))
        less, operand = self._less(depth), self.operand()
        return self.dice.call(
            (2, lambda: f"({self.condition(less)} && {self.condition(depth - 1)})"),
            (2, lambda: f"({self.condition(less)} || {self.condition(depth - 1)})"),
            (0.5, lambda: f"!{self.condition(less)}"),
            (3, lambda: f"({self.number(depth - 1)} % 2u == 0u)"),
            (1.5, lambda: f"static_cast<bool>({self.thing(less)})"),
            (1, lambda: _ordered(("(", " < ", ")"), ("(Pair{", "}.less())"),
                                 operand.number(less), operand.number(less))),
            (self.awaits, lambda: f"await hop_if({self.condition(less)})"))

    def place(self, depth: int) -> str:
        """A modifiable U that outlives the statement."""
        less = self._less(depth)
        arrays = self.scope.of(Kind.ARRAY)
        deep = depth > 0
        return self.dice.call(
            self._named(5, Kind.NUMBER),
            (1, lambda: f"cell({self.number(less)})"),
            (3 * bool(arrays), lambda: f"{self.dice.pick(arrays)}[{self.number(less)} % 3u]"),
            (deep * self.awaits * 2, lambda: f"await hop_ref({self.place(less)})"),
            self._called(deep * 3, Result.REFERENCE, less),
            (deep, lambda: f"({self.condition(less)} ? {self.place(less)} : {self.place(less)})"),
            (deep * 0.5, lambda: f"({self.effect(less)}, {self.place(less)})"))

    def assignment(self, depth: int) -> str:
        operand = self.operand()
        operator = self.dice.pick(("=", "=", "+=", "^=", "-="))
        return f"{operand.place(depth)} {operator} {operand.number(depth)}"

    def new_obj(self, depth: int) -> str:
        """A prvalue Obj."""
        less = self._less(depth)
        deep = depth > 0
        return self.dice.call(
            (4, lambda: f"Obj{{{self.number(less) if deep else self.literal()}}}"),
            (deep * self.awaits * 2, lambda: f"await hop({self.obj(less)})"),
            self._called(deep * 5, Result.OBJ, less),
            (deep, lambda: f"({self.condition(less)} ? {self.new_obj(less)}"
                           f" : {self.new_obj(less)})"),
            (deep * 0.5, lambda: f"({self.effect(less)}, {self.new_obj(less)})"))

    def obj(self, depth: int) -> str:
        return self.dice.call(self._named(1, Kind.OBJ), (2, lambda: self.new_obj(depth)))

    def new_thing(self, depth: int) -> str:
        return self.dice.call(
            (1, lambda: self.new_obj(depth)),
            (1, lambda: f"{self.dice.pick(self.scope.thing_types)}{{{self.number(depth - 1)}}}"))

    def thing(self, depth: int) -> str:
        less = self._less(depth)
        return self.dice.call(
            self._named(3, Kind.OBJ, Kind.THING),
            (4, lambda: self.new_thing(depth)),
            ((depth > 0) * self.awaits, lambda: f"await hop_view({self.thing(less)})"))

    def first_element(self) -> str:
        """An Obj made with no traced temporary.

        If a later element throws, compilers disagree on whether this one dies before or after its
        temporaries.
        """
        return self.dice.call(
            self._named(1, Kind.OBJ),
            (3, lambda: f"Obj{{{self.number(0)}}}"),
            (self.awaits, lambda: f"await hop(Obj{{{self.number(0)}}})"))

    def record(self, depth: int) -> str:
        return f"Record{{{self.first_element()}, {self.number(depth)}, {self.obj(depth)}}}"

    def effect(self, depth: int) -> str:
        """An expression whose value is discarded."""
        less = self._less(depth)
        return self.dice.call(
            (4, lambda: f"note({self.number(depth)})"),
            (self.awaits, lambda: "await hop()"),
            (self.awaits, lambda: f"await risky({self.number(less)})"),
            (2 * self.may_assign, lambda: f"({self.assignment(depth)})"),
            (1, lambda: f"static_cast<void>({self.new_thing(depth)})"),
            ((depth > 0) * 0.7, lambda: f"static_cast<void>({self.condition(depth)})"),
            ((depth > 0) * 0.5, lambda: f"({self.condition(less)} ? (void){self.effect(less)}"
                                        f" : (void){self.effect(less)})"),
            *(self._called((depth > 0) * 3, result, less) for result in Result))

    def call(self, callee: Callee, depth: int) -> str:
        make = self if callee.extra is Extra.NONE else self.operand()
        text = f"{self.dice.pick(callee.spellings)}({make._arguments(callee.extra, depth)})"
        if not callee.is_async:
            return text
        if callee.result is Result.NUMBER and not callee.is_lazy and self.dice.chance(0.2):
            text = f"relay({text})"
        return f"await {text}"

    def _arguments(self, extra: Extra, depth: int) -> str:
        """At most one argument has effects, since the twin's call does not order them."""
        if extra is Extra.NONE:
            return self.number(depth)
        if extra is Extra.PACK:
            return ", ".join([self.number(depth), self.literal(), self.literal()])
        if extra is Extra.DEFAULTED and self.dice.chance(0.6):
            return self.literal()
        names = {Extra.REFERENCE: self.scope.of(Kind.NUMBER),
                 Extra.VIEW: self.scope.of(Kind.OBJ, Kind.THING)}.get(extra)
        if names and self.dice.chance(0.6):
            return f"{self.number(depth)}, {self.dice.pick(names)}"
        make = {Extra.REFERENCE: self.place, Extra.VALUE: self.obj}.get(extra, self.thing)
        return f"{self.literal()}, {make(depth)}"
