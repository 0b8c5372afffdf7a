"""Random declarations of local variables. Each adds its names to the scope."""
from dice import Dice
from expressions import Expressions
from scope import Kind, Name, Scope


class Declarations:
    def __init__(self, dice: Dice, scope: Scope, depth: int) -> None:
        self.dice = dice
        self.scope = scope
        self.depth = depth
        self.make = Expressions(dice, scope)

    def any(self) -> str:
        return self.dice.call(
            (5, self.number), (5, self.thing), (2, self._reference), (3, self._extended),
            (1, self._array), (1, self._aggregate), (0.7, self._bindings), (0.7, self._list),
            (2.5 * self.scope.is_async, self.disposable), (0.5, self._constant),
            (0.7, self._pointer))

    def _declare(self, name: str, kind: Kind, text: str, use: str = "") -> str:
        self.scope.add(name, kind, use)
        return text

    def number(self) -> str:
        name = self.scope.reserve(self.dice)
        value = self.make.number(self.depth)
        kind, text = self.dice.weighted(
            (3, (Kind.NUMBER, f"U {name} = {value}")),
            (1, (Kind.NUMBER, f"auto {name} = {value}")),
            (1, (Kind.NUMBER, f"U {name}{{{value}}}")),
            (1, (Kind.CONSTANT, f"const U {name} = {value}")))
        return self._declare(name, kind, text)

    def thing(self) -> str:
        name = self.scope.reserve(self.dice)
        if self.dice.chance(0.5):
            spelled = self.dice.pick(("Obj", "auto", "const Obj"))
            return self._declare(name, Kind.OBJ, f"{spelled} {name} = {self.make.obj(self.depth)}")
        return self._braced(name, self.dice.pick(self.scope.thing_types))

    def disposable(self) -> str:
        name = self.scope.reserve(self.dice)
        spelled = self.dice.pick(self.scope.disposable_types())
        return "const " * self.dice.chance(0.2) + self._braced(name, spelled)

    def _braced(self, name: str, spelled: str) -> str:
        value = self.make.number(self.depth)
        if spelled not in ("Obj", "Pin"):
            spelled = self.scope.variable_type(spelled)
        return self._declare(name, Kind.THING, f"{spelled} {name}{{{value}}}")

    def _reference(self) -> str:
        name = self.scope.reserve(self.dice)
        spelled = self.dice.pick(("U&", "auto&", "auto&&"))
        return self._declare(name, Kind.NUMBER, f"{spelled} {name} = {self.make.place(self.depth)}")

    def _pointer(self) -> str:
        name = self.scope.reserve(self.dice)
        text = f"U* {name} = &{self.make.place(self.depth)}"
        return self._declare(name, Kind.NUMBER, text, f"(*{name})")

    def _extended(self) -> str:
        """A reference that extends the life of a temporary."""
        name = self.scope.reserve(self.dice)
        make, depth = self.make, self.depth
        kind, spelled, value = self.dice.call(
            (2, lambda: (Kind.OBJ, "const Obj&", make.new_obj(depth))),
            (2, lambda: (Kind.THING, "auto&&", make.new_thing(depth))),
            (2, lambda: (Kind.THING, "const Thing&", make.new_thing(depth))),
            (1, lambda: (Kind.THING, "const Converted&", make.number(depth))),
            (1, lambda: (Kind.CONSTANT, "const U&", f"note({make.number(depth)})")),
            (1, lambda: (Kind.OBJ, "const Obj&", f"{make.operand().record(depth - 1)}.last")))
        return self._declare(name, kind, f"{spelled} {name} = {value}")

    def _array(self) -> str:
        name = self.scope.reserve(self.dice)
        make, depth = self.make.operand(), self.depth - 1
        if self.dice.chance(0.6):
            return self._declare(name, Kind.ARRAY, f"U {name}[3] = {{{make.numbers(3, depth)}}}")
        text = f"Obj {name}[] = {{{make.first_element()}, {make.obj(depth)}}}"
        return self._declare(name, Kind.THING, text, f"{name}[1]")

    def _aggregate(self) -> str:
        name = self.scope.reserve(self.dice)
        text = f"auto {name} = {self.make.operand().record(self.depth - 1)}"
        return self._declare(name, Kind.THING, text, f"{name}.first")

    def _bindings(self) -> str:
        names = [self.scope.reserve(self.dice) for _ in range(3)]
        value = self.make.operand().record(self.depth - 1)
        for name, kind in zip(names, (Kind.THING, Kind.NUMBER, Kind.OBJ)):
            self.scope.names[name] = Name(kind, name, is_binding=True)
        return f"{self.dice.pick(('auto', 'auto&&'))} [{', '.join(names)}] = {value}"

    def _list(self) -> str:
        declarators = []
        for _ in range(2):
            name = self.scope.reserve(self.dice)
            declarators.append(
                self._declare(name, Kind.OBJ, f"{name} = {self.make.obj(self.depth - 1)}"))
        return "Obj " + ", ".join(declarators)

    def _constant(self) -> str:
        name = self.scope.reserve(self.dice)
        kind, spelled = self.dice.pick(((Kind.CONSTANT, "constexpr U"), (Kind.NUMBER, "static U")))
        self.scope.names[name] = Name(kind, name, is_local=False)
        return f"{spelled} {name} = {self.make.literal()}"
