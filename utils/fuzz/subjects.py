"""Random classes that give away the address of their `value`, at one moment of their life."""
from dataclasses import dataclass
from enum import Enum, auto

from dice import Dice
from dual import either
from leaks import leak, pointer_to


class Moment(Enum):
    BUILT = auto()
    USED = auto()     # In a member function or an operator.
    AWAITED = auto()  # In a member of the awaiter protocol.
    NEVER = auto()    # The async function takes the address itself.


# The head of a member, whose `{const}` may be empty, and a U that calls it on `{}`.
_USES = (
    ("U enlist(){const}", "{}.enlist()"),
    ("template <class V> U enlist(V){const}", "{}.enlist(0)"),
    ("U operator++(){const}", "(++{})"),
    ("U operator++(int){const}", "({}++)"),
    ("U operator--(int){const}", "({}--)"),
    ("U operator-(){const}", "(-{})"),
    ("U operator*(){const}", "(*{})"),
    ("U operator&(){const}", "(&{})"),
    ("U operator=(Pair){const}", "({} = Pair())"),
    ("U operator+=(U){const}", "({} += 1u)"),
    ("U operator==(U){const}", "({} == 1u)"),
    ("U operator,(U){const}", "({}, 1u)"),
    ("U operator[](U){const}", "{}[0u]"),
    ("U operator()(){const}", "{}()"),
    ("U operator()(){const}", "std::invoke({})"),
    ("operator U(){const}", "second(0u, {})"),
    ("explicit operator U(){const}", "static_cast<U>({})"),
    ("explicit operator bool(){const}", "({} ? 1u : 0u)"))


@dataclass(frozen=True)
class Traits:
    moment: Moment
    slot: str            # A global, or else the member `self`.
    is_const: bool       # Its members can be called on a const object.
    is_pinned: bool      # It cannot be copied, so a function returns it in place.
    has_destructor: bool  # This looks at the slot too.

    @property
    def points_into_itself(self) -> bool:
        return self.slot == "self"


@dataclass(frozen=True)
class Subject:
    """Two classes that differ in one word: `discreet` gives away the address of a global."""
    traits: Traits
    definitions: dict[str, str]
    name: str
    discreet: str
    is_aggregate: bool
    use: str  # A U that sets off the moment USED or AWAITED of the object `{}`.


class _Writer:
    """Writes a class named `@class`, which gives away the address of `@place`."""

    def __init__(self, dice: Dice, traits: Traits) -> None:
        self.dice = dice
        self.traits = traits
        self.const = " const" * traits.is_const
        self.fields = ["U value;"]
        if traits.points_into_itself:
            self.fields.append(f"{'mutable ' * traits.is_const}Slot self = nullptr;")
        self.members: list[str] = []
        self.before = self.base = self.use = ""
        self.constructor = "@class(U n) : value(n) {}"

    def _leak(self) -> str:
        """Takes the address here, or hands `this` to something that does."""
        dice, slot = self.dice, self.traits.slot
        route = dice.weighted((5, "here"), (1, "member"), (1, "static"), (1, "lambda"))
        if route == "member":
            self.members.append(f"U give(){self.const} {{ return {leak(dice, slot, '@place')}; }}")
            return "give()"
        if route == "here":
            return leak(dice, slot, "@place")
        owned = leak(dice, "whole->self" if self.traits.points_into_itself else slot, "@whole")
        function = f"([[maybe_unused]]{self.const} @class* whole) {{ return {owned}; }}"
        if route == "lambda":
            return f"[]{function}(this)"
        self.members.append(f"static U give{function}")
        return "give(this)"

    def when_built(self) -> None:
        dice, slot = self.dice, self.traits.slot
        form = dice.weighted((3, "body"), (1, "initialiser"), (3, "default"), (1, "delegate"),
                             (1, "part"), (not self.traits.points_into_itself, "base"))
        if form == "body":
            self.constructor = f"@class(U n) : value(n) {{ {self._leak()}; }}"
        elif form == "delegate":
            self.members.append(f"@class(U n, int) : value(n) {{ {self._leak()}; }}")
            self.constructor = "@class(U n) : @class(n, 0) {}"
        elif form == "initialiser":
            self.fields.append("U unused;")
            self.constructor = f"@class(U n) : value(n), unused({self._leak()}) {{}}"
        elif form == "part":
            self.before = ("struct @classPart {\n@classPart(Slot& slot, const U& place) "
                           f"{{ {leak(dice, 'slot', 'place')}; }}\n}};\n")
            self.fields.append(f"@classPart part{{{slot}, @place}};")
        elif form == "base":
            self.before = ("struct @classBase {\nU value;\nexplicit @classBase(U n) : value(n) "
                           f"{{ {leak(dice, slot, '@place')}; }}\n}};\n")
            self.base, self.fields = " : @classBase", []
            self.constructor = "@class(U n) : @classBase(n) {}"
        elif self.traits.points_into_itself:
            self.fields[1] = self.fields[1].replace("nullptr", pointer_to(dice, "@place"))
        else:
            self.fields.append(f"U unused = {self._leak()};")

    def when_used(self) -> None:
        head, self.use = self.dice.pick(_USES)
        self.members.append(f"{head.format(const=self.const)} {{ return {self._leak()}; }}")

    def awaiter(self, is_leaking: bool) -> None:
        """Makes the class awaitable. Its result is what the slot points to."""
        step = self.dice.pick(("is_completed", "on_completed", "get_awaiter"))
        leaks = {step: f"{self._leak()}; " if is_leaking else ""}
        slot, const = self.traits.slot, self.const
        if step == "get_awaiter":
            self.before += ("struct @classAwaiter {\nconst Slot* slot;\n"
                            "bool is_completed() const { return false; }\n"
                            "void on_completed(Next next) const { park(next); }\n"
                            "U get_result() const { return look(*slot); }\n};\n")
            self.members.append(f"@classAwaiter get_awaiter(){const} "
                                f"{{ {leaks[step]}return {{&{slot}}}; }}")
            self.use = either("await {0}", "awaited({0}.get_awaiter())")
            return
        self.members += [
            f"bool is_completed(){const} {{ {leaks.get('is_completed', '')}return false; }}",
            f"void on_completed(Next next){const} {{ {leaks.get('on_completed', '')}park(next); }}",
            f"U get_result(){const} {{ return look({slot}); }}"]
        self.use = either("await {0}", "awaited({0})")

    def text(self, is_aggregate: bool) -> str:
        traits = self.traits
        special = [self.dice.pick(("", "explicit ")) + self.constructor] * (not is_aggregate)
        if traits.is_pinned:
            special.append("@class(const @class&) = delete;")
        if traits.has_destructor:
            kept = f"std::exchange({traits.slot}, nullptr)"
            special.append(f"~@class() {{ note({kept} == &value); }}")
        body = "".join(f"{line}\n" for line in self.fields + special + self.members)
        return f"{self.before}struct @class{self.base} {{\n{body}}};\n"


def write_subject(dice: Dice, traits: Traits, is_awaiter: bool) -> Subject:
    writer = _Writer(dice, traits)
    plain = writer.constructor
    if traits.moment is Moment.BUILT:
        writer.when_built()
    if traits.moment is Moment.USED:
        writer.when_used()
    if is_awaiter:
        writer.awaiter(is_leaking=traits.moment is Moment.AWAITED)
    is_aggregate = writer.constructor == plain and not traits.is_pinned and dice.chance(0.3)
    text, serial = writer.text(is_aggregate), dice.serial()
    name, discreet = f"Leaky{serial}", f"Discreet{serial}"
    definitions = {
        each: text.replace("@class", each).replace("@place", place).replace("@whole", whole)
        for each, place, whole in ((name, "value", "whole->value"), (discreet, "shared", "shared"))}
    return Subject(traits, definitions, name, discreet, is_aggregate, writer.use)
