"""A program that tests control flow: async functions, each of which may call the earlier ones."""
from dice import Dice
from dual import either, marked_async
from expressions import Expressions
from scope import Callee, Extra, Kind, Name, Result, Scope
from statements import Statements


class _Writer:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.statements = Statements(self.dice, has_finally=self.dice.chance(0.5))
        self.globals = {"shared": Name(Kind.NUMBER, "shared", is_local=False)}
        self.postponed = ""  # The definitions that follow their callers.

    def _scope(self, result: Result) -> Scope:
        return Scope(dict(self.globals), result=result)

    def _parameters(self, scope: Scope, extra: Extra) -> tuple[str, str]:
        """Returns the parameter list, and a statement that starts the body."""
        first = scope.reserve(self.dice)
        scope.add(first, Kind.NUMBER)
        if extra is Extra.NONE:
            return f"U {first}", ""
        if extra is Extra.PACK:
            scope.pack = "pack"
            return f"U {first}, Pack... pack", ""
        name = scope.reserve(self.dice)
        if extra is Extra.VALUE:
            # A parameter dies when the function ends, which in the twin only a local does.
            scope.add(name, Kind.OBJ)
            return (f"U {first}, Obj {either(name, 'argument')}",
                    either("", f"Obj {name} = std::move(argument);\n"))
        scope.add(name, Kind.NUMBER if extra is Extra.REFERENCE else Kind.THING)
        spelled = "U&" if extra is Extra.REFERENCE else "const Thing&"
        default = f" = Obj({self.dice.serial()}u)" if extra is Extra.DEFAULTED else ""
        return f"U {first}, {spelled} {name}{default}", ""

    def _body(self, scope: Scope, size: int, first: str) -> str:
        if first or not self.dice.chance(0.1):
            return self.statements.function_body(scope, size, first)
        return (f"try {self.statements.function_body(scope.body(), size)}"
                + self.statements.handlers(scope, 1, must_leave=True))

    def helper(self, size: int) -> str:
        dice = self.dice
        result = dice.weighted((4, Result.NUMBER), (1.5, Result.VOID), (2, Result.OBJ),
                               (1.5, Result.BOX), (1, Result.REFERENCE))
        shape = dice.weighted((4, "function"), (3, "member"), (2, "template"),
                              (1, "class template"))
        extra = dice.pick([each for each in Extra if each is not Extra.PACK or shape == "template"])
        is_lazy = result is Result.NUMBER and dice.chance(0.15)
        name, scope = f"f{dice.serial()}", self._scope(result)
        if "template" in shape:
            scope.thing_types = ("T", "T", "Pin")
        if shape in ("member", "class template"):
            scope.add("field", Kind.NUMBER, dice.pick(("(field)", "this->field")))
            scope.add("part", Kind.THING, "(part)")
        parameters, first = self._parameters(scope, extra)
        returned = f"{'lazy_task' if is_lazy else 'task'}<{result.value}>"
        body = self._body(scope, size, first)

        marks = marked_async(dice)
        spellings: tuple[str, ...]
        if shape == "function":
            head = f"{dice.pick(('', 'static '))}{returned} {name}({parameters})"
            text = f"{marks}{head} {body}\n"
            if extra is not Extra.DEFAULTED and int(name[1:]) % 3:
                text, self.postponed = f"{head};\n", text + self.postponed
            spellings = (name,) if extra is Extra.DEFAULTED else (name, name, f"(*&{name})")
        elif shape == "template":
            head = "template <class T, class... Pack>" if scope.pack else "template <class T>"
            text = f"{head}\n{marks}{returned} {name}({parameters}) {body}\n"
            spellings = (f"{name}<Obj>", f"{name}<Pin>", f"{name}<Res>")
        else:
            text, spellings = self._class(name, returned, parameters, body, shape != "member")
        callee = Callee(spellings, result, extra, is_lazy=is_lazy)
        self.globals[name] = Name(Kind.CALLEE, name, callee, is_local=False)
        return text

    def _class(self, name: str, returned: str, parameters: str, body: str,
               is_template: bool) -> tuple[str, tuple[str, ...]]:
        owner = f"Class{self.dice.serial()}"
        head = "template <class T>\n" if is_template else ""
        name = self.dice.pick((name, name, "operator()"))
        virtual = "virtual " if self.dice.chance(0.2) else ""
        marks = marked_async(self.dice)
        if self.dice.chance(0.3):
            inside = f"{virtual}{returned} {name}({parameters});\n"
            outside = (f"{head}{marks}{returned} {owner}{'<T>' * is_template}::{name}"
                       f"({parameters.split(' = ')[0]}) {body}\n")
        else:
            inside, outside = f"{marks}{virtual}{returned} {name}({parameters}) {body}\n", ""
        text = (f"{head}class {owner} {{\nU field = {self.dice.serial()}u;\n"
                f"Pin part{{{self.dice.serial()}u}};\npublic:\n{inside}}};\n{outside}")
        made = f"{owner}{self.dice.pick(('<Obj>', '<Res>')) * is_template}()"
        return text, (made if name == "operator()" else f"{made}.{name}",)

    def entry(self, size: int) -> str:
        scope = self._scope(Result.NUMBER)
        parameters, _ = self._parameters(scope, Extra.NONE)
        callees = [name.callee for name in self.globals.values() if name.callee]
        first = ""
        if callees:
            first = f"if (flip()) {Expressions(self.dice, scope).call(callees[-1], 1)};\n"
        body = self.statements.function_body(scope, size, first)
        return f"{marked_async(self.dice)}task<U> entry({parameters}) {body}\n"


def write_functions(dice: Dice, size: int) -> tuple[str, bool]:
    """Returns the text, and whether it may hold a [[finally]]."""
    writer = _Writer(dice)
    helpers = dice.weighted((3, 0), (5, 1), (1.5, 2))
    share = max(1, size // (helpers + 2))
    text = "U shared = 1u;\n" + "".join(writer.helper(share) for _ in range(helpers))
    text += writer.entry(max(1, size - helpers * share))
    return text + writer.postponed, writer.statements.has_finally
