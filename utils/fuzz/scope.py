"""What generated code may name and do at one place in a program."""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from dice import Dice
from dual import either

# Names that the tool likes to give to what it generates.
_COLLIDING = ("state", "builder", "turn", "awaiter0", "awaiter1", "temp0", "temp1", "done",
              "resume0", "self", "range", "error", "machine", "builder_type", "move_next")


class Kind(Enum):
    NUMBER = auto()    # A modifiable U.
    CONSTANT = auto()  # A U that is only read.
    ARRAY = auto()     # Three modifiable U.
    OBJ = auto()       # An Obj, which can be copied.
    THING = auto()     # Any Thing.
    CALLEE = auto()


class Result(Enum):
    NUMBER = "U"
    VOID = "void"
    OBJ = "Obj"
    BOX = "Box"
    REFERENCE = "U&"


class Extra(Enum):
    """The parameter that follows a function's first, which is a U."""
    NONE = auto()
    REFERENCE = auto()
    VIEW = auto()
    DEFAULTED = auto()
    VALUE = auto()
    PACK = auto()


@dataclass(frozen=True)
class Callee:
    spellings: tuple[str, ...]
    result: Result
    extra: Extra = Extra.NONE
    is_async: bool = True
    is_lazy: bool = False


@dataclass(frozen=True)
class Name:
    kind: Kind
    text: str  # An expression, such as `error.id` for the name `error`.
    callee: Callee | None = None
    is_local: bool = True
    is_binding: bool = False  # C++17 cannot capture a structured binding.


@dataclass
class Scope:
    names: dict[str, Name] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # Cannot be declared again here.
    is_async: bool = True
    result: Result | None = None  # None where `return` is not allowed.
    can_break: bool = False
    can_continue: bool = False
    is_handler: bool = False
    labels_ahead: tuple[str, ...] = ()
    labels_behind: tuple[str, ...] = ()
    thing_types: tuple[str, ...] = ("Obj", "Pin")
    pack: str = ""

    def inner(self) -> Scope:
        return replace(self, names=dict(self.names), taken=set())

    def body(self) -> Scope:
        """The block of a statement or function, which may not redeclare its header's names."""
        return replace(self, names=dict(self.names), taken=set(self.taken))

    def enclosed(self) -> Scope:
        """The body of a lambda or [[finally]], which no jump may leave."""
        names = {key: name for key, name in self.names.items() if not name.is_binding}
        return Scope(names, is_async=self.is_async, thing_types=self.thing_types)

    def disposable_types(self) -> tuple[str, ...]:
        """C++ compilers disagree on when a result dies if a destructor then throws."""
        return ("Res",) if self.result is Result.OBJ else ("Res", "Fragile")

    def variable_type(self, spelled: str) -> str:
        """Gives the twin's variable the destructor that stands for `dispose_async`."""
        return either(spelled, f"Held<{spelled}>") if self.is_async else spelled

    def of(self, *kinds: Kind) -> list[str]:
        return [name.text for name in self.names.values() if name.kind in kinds]

    def callees(self, result: Result) -> list[Callee]:
        found = [name.callee for name in self.names.values() if name.callee]
        return [callee for callee in found
                if callee.result is result and (self.is_async or not callee.is_async)]

    def reserve(self, dice: Dice) -> str:
        """Picks a name to declare, and hides its old meaning from its own initialiser."""
        shadowed = [key for key, name in self.names.items() if name.kind is not Kind.CALLEE]
        fresh = f"v{dice.serial()}"
        key = dice.pick(dice.weighted((6, [fresh]), (1, _COLLIDING), (2, shadowed or [fresh])))
        if key in self.taken:
            key = fresh
        self.taken.add(key)
        self.names.pop(key, None)
        return key

    def add(self, key: str, kind: Kind, text: str = "") -> None:
        self.names[key] = Name(kind, text or key)
