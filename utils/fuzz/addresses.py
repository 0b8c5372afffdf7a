"""A program that tests addresses: one is kept before an await, and looked at after it.

Each function is small and has one object, so that nothing else makes the tool keep that in place.
Some objects give nothing away, and their machines can start on the stack.
"""
from dice import Dice
from dual import marked_async
from holders import Holder, Holders
from leaks import leak
from subjects import Moment, Traits, write_subject

_HOT = 0.8


class _Scene:
    """The body of one function, whose parameter is `n`. Its object has the type `spelled`."""

    def __init__(self, dice: Dice, callee: str, is_template: bool) -> None:
        self.dice = dice
        self.callee = callee
        self.slot = f"slot{dice.serial()}"
        self.role = dice.weighted((6, self._local), (3, self._temporary), (1, self._argument),
                                  (2, self._awaiter), (1, self._scalar))
        is_awaiter = self.role == self._awaiter
        moment = dice.weighted((5, Moment.BUILT), (4 * is_awaiter, Moment.AWAITED),
                               (4 * (not is_awaiter), Moment.USED),
                               (1.5 * (not is_awaiter), Moment.NEVER))
        # A temporary cannot be named again, so only an awaiter can look into itself.
        is_inward = moment is not Moment.NEVER and self.role != self._temporary and dice.chance(0.4)
        self.traits = Traits(moment, "self" if is_inward else self.slot, dice.chance(0.5),
                             is_pinned=dice.chance(0.15), has_destructor=dice.chance(0.1))
        self.subject = write_subject(dice, self.traits, is_awaiter)
        self.const = "const " * (self.traits.is_const and dice.chance(0.4))

        names = [self.subject.name, self.subject.discreet]
        self.classes = dice.weighted((5, names[:1]), (2, names[1:]), (2 * is_template, names),
                                     (2 * is_template, names[::-1]))
        self.preamble = (f"Slot {self.slot};\n"
                         + "".join(self.subject.definitions[name] for name in self.classes))
        # C++ may copy a trivial result, so only an object that is told its address later is safe.
        self.holders = Holders(dice, moment is not Moment.BUILT or self.traits.is_pinned
                               or self.traits.has_destructor)
        argument = dice.weighted((8, "n"), (1, "note(n)"), (1, "await hop(n)"))
        self.holder = self.holders.wrap(Holder("T" if is_template else self.classes[0], argument,
                                               "{}", self.subject.is_aggregate))

    def _pause(self) -> str:
        """A U."""
        return self.dice.weighted(
            (5, "await hop(n)"), (1, "await risky(n)"), (1, "(flip() ? await hop(n) : 0u)"),
            (5 * bool(self.callee), f"await {self.callee}(n + 1u)"),
            (bool(self.callee), f"await relay({self.callee}(n + 1u))"))

    def _give(self, holder: str, is_lvalue: bool = True) -> str:
        """A U that gives the address away. It is empty if building the object has done so."""
        subject = self.holder.access.format(holder)
        if self.traits.moment is Moment.NEVER:
            return leak(self.dice, self.slot, f"{subject}.value", is_lvalue)
        return self.subject.use.format(subject) if self.traits.moment is Moment.USED else ""

    def _look(self, holder: str) -> str:
        inward = f"{self.holder.access.format(holder)}.self"
        return f"look({inward if self.traits.points_into_itself else self.slot})"

    def _steps(self, give: str, look: str) -> str:
        """Statements that give, pause and look, in that order when they run."""
        give, pause = f"(void){give};\n" * bool(give), f"n += {self._pause()};\n"
        return self.dice.weighted(
            (8, f"{give}{pause}{look};\n"),
            (1, f"{pause}{give}await hop();\n{look};\n"),
            (1, f"for (U i = 0; i < 2u; ++i) {{\n{pause}if (i) {look};\n{give}}}\n"),
            (1, f"{give}try {{\n{pause}}} catch (...) {{\n}}\n{look};\n"))

    def _local(self) -> str:
        dice = self.dice
        declaration = self.holders.declaration(self.holder, "x", self.const)
        steps = self._steps(self._give("x"), self._look("x"))
        if dice.chance(0.4):
            steps += f"note({self.holder.access.format('x')}.value);\n"
        if "x" not in steps:
            declaration = f"[[maybe_unused]] {declaration}"
        return dice.weighted((8, f"{declaration};\n{steps}"),
                             (1, f"if ({declaration}; n) {{\n{steps}}}\n"),
                             (1, f"for ({declaration};;) {{\n{steps}break;\n}}\n"))

    def _temporary(self) -> str:
        made = self.holders.value(self.holder)
        # Clang ends the storage of a discarded result before the full expression does.
        give = self._give(made, is_lvalue=False) or self.dice.weighted(
            ("return " not in made, f"((void){made}, 0u)"),
            (1, f"U({self.holder.access.format(made)}.value)"))
        return self._expression(give)

    def _expression(self, give: str) -> str:
        """A full expression that gives, pauses and looks."""
        look = f"look({self.slot})"
        form = self.dice.weighted((3, "comma"), (1, "braces"), (1, "condition"), (3, "callee"))
        if form == "callee":
            name = f"check{self.dice.serial()}"
            self.preamble += (f"{marked_async(self.dice, _HOT)}task<U> {name}(U n) {{\n"
                              f"await hop(n);\nreturn {look};\n}}\n")
            return f"note(await {name}({give}));\n"
        return {"comma": f"note(((void){give}, (void){self._pause()}, {look}));\n",
                "braces": f"note(Mix{{{give}, {self._pause()}, {look}}}.value);\n",
                "condition": f"if (second({give}, 1u) && second({self._pause()}, 1u) && {look})"
                             " note(n);\n"}[form]

    def _argument(self) -> str:
        """A temporary that an async callee takes by reference."""
        name = f"take{self.dice.serial()}"
        steps = self._steps(self._give("x"), self._look("x"))
        self.preamble += (f"template <class X>\n{marked_async(self.dice, _HOT)}task<U> {name}"
                          f"([[maybe_unused]] {self.const}X&& x, U n) {{\n{steps}return n;\n}}\n")
        return f"note(await {name}({self.holders.value(self.holder)}, 1u));\n"

    def _awaiter(self) -> str:
        declaration, operand = "", "x"
        if self.dice.chance(0.3):
            declaration = self.holders.declaration(self.holder, "x", self.const) + ";\n"
        else:
            operand = self.holders.value(self.holder)
        awaiter = self.holder.access.format(operand)
        return f"{declaration}note({self.subject.use.format(awaiter)});\n"

    def _scalar(self) -> str:
        """A number that is a parameter, a local or a temporary; or a string's characters."""
        dice = self.dice
        if dice.chance(0.3):
            return self._expression(leak(dice, self.slot, "(n + 1u)", is_lvalue=False))
        if dice.chance(0.2):
            return self._expression(f"text_keeper({self.slot}, std::string(40, char(n)))")
        declaration, place = dice.pick((
            ("", "n"), ("U x = n;\n", "x"), ("U x = n;\n", "++x"), ("U x = n;\n", "(x += 2u)"),
            ("U x[2] = {n, n};\n", "x[1]"), ("U x[2] = {n, n};\n", "*x"),
            ("U x = n;\nconst U& y = x;\n", "y"), ("const U& x = n + 1u;\n", "x"),
            ("auto [x, y] = Pair{n, n};\nnote(x);\nconst U& z = y;\n", "z")))
        return declaration + self._steps(leak(dice, self.slot, place), f"look({self.slot})")


def _function(dice: Dice, name: str, callee: str) -> tuple[str, list[str]]:
    """Returns its text, and what can be called of it."""
    shape = dice.weighted((4, "function"), (1, "member"), (1, "lambda"), (3, "template"),
                          (1, "class template"))
    scene = _Scene(dice, callee, "template" in shape)
    body = "{\n" + "await hop();\n" * dice.chance(0.1) + scene.role() + "return n;\n}"
    marks = marked_async(dice, _HOT)
    function = f"{marks}task<U> {name}(U n) {body}\n"
    owner = f"struct Owner{name} {{\n{function}}};\n"
    text, spelling = {
        "function": (function, name),
        "member": (owner, f"Owner{name}().{name}"),
        "lambda": (f"const auto {name} = [] {marks}(U n) -> task<U> {body};\n", name),
        "template": (f"template <class T>\n{function}", f"{name}<{{}}>"),
        "class template": (f"template <class T>\n{owner}", f"Owner{name}<{{}}>().{name}")}[shape]
    return scene.preamble + text, [spelling.format(each) for each in scene.classes]


def write_addresses(dice: Dice) -> str:
    text = "U shared = 1u;\n"
    calls: list[str] = []
    for _ in range(dice.between(1, 2)):
        function, spellings = _function(dice, f"f{dice.serial()}", calls[-1] if calls else "")
        text += function
        calls += spellings
    patterns = ("note(await {}(n + 2u));\n", "note(await relay({}(n + 2u)));\n")
    body = "".join(dice.pick(patterns).format(call) for call in calls)
    return f"{text}{marked_async(dice, _HOT)}task<U> entry(U n) {{\n{body}return n;\n}}\n"
