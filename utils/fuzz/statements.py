"""Random statements. Every loop and backward goto is guarded by `more()`, so programs end."""
from collections.abc import Callable

from captures import capture_list
from declarations import Declarations
from dice import Dice
from dual import either, marked_async
from expressions import Expressions
from scope import Callee, Kind, Name, Result, Scope

Elements = tuple[tuple[Kind, str], ...]  # The ways to declare the variable of a range-for.


class Statements:
    """Writes function bodies. `size` is about the number of statements to spend."""

    def __init__(self, dice: Dice, has_finally: bool) -> None:
        self.dice = dice
        self.has_finally = has_finally

    def _depth(self) -> int:
        return self.dice.weighted((3, 0), (4, 1), (3, 2), (1.5, 3), (0.4, 5))

    def _make(self, scope: Scope) -> Expressions:
        return Expressions(self.dice, scope)

    def _declare(self, scope: Scope) -> Declarations:
        return Declarations(self.dice, scope, self._depth())

    def function_body(self, scope: Scope, size: int, first: str = "") -> str:
        """`first` is a statement to start with."""
        return "{\n" + first + self.sequence(scope, size) + self._return(scope) + "}"

    def block(self, scope: Scope, size: int) -> str:
        return "{\n" + self.sequence(scope, size) + "}"

    def sequence(self, scope: Scope, size: int, may_declare: bool = True) -> str:
        text = ""
        before = set(scope.names)
        while size > 0:
            spent = self.dice.between(1, size)
            size -= spent
            if spent > 1:
                text += self._compound(scope, spent - 1, may_declare)
            if may_declare and self.dice.chance(0.45):
                text += self._declare(scope).any() + ";\n"
            elif spent == 1:
                text += self._simple(scope)
        return text + self._observe(scope, before)

    def _observe(self, scope: Scope, before: set[str]) -> str:
        """Traces some of the block's variables, so that a lost value shows."""
        patterns = {Kind.NUMBER: "note({});\n", Kind.CONSTANT: "note({});\n",
                    Kind.ARRAY: "note({}[1]);\n", Kind.OBJ: "{}.plus(0u);\n",
                    Kind.THING: "{}.plus(0u);\n"}
        return "".join(patterns[name.kind].format(name.text) for key, name in scope.names.items()
                       if key not in before and name.kind in patterns and self.dice.chance(0.6))

    def _simple(self, scope: Scope) -> str:
        make = self._make(scope)
        if self.dice.chance(0.6):
            return make.effect(self._depth()) + ";\n"
        return f"if ({make.condition(self._depth() - 1)}) {self._jump(scope)}"

    def _jump(self, scope: Scope) -> str:
        pick = self.dice.pick
        return self.dice.call(
            (4 * scope.can_break, lambda: "break;\n"),
            (4 * scope.can_continue, lambda: "continue;\n"),
            (6 * bool(scope.labels_ahead), lambda: f"goto {pick(scope.labels_ahead)};\n"),
            (4 * bool(scope.labels_behind),
             lambda: f"{{ if (more()) goto {pick(scope.labels_behind)}; }}\n"),
            (2 * bool(scope.result), lambda: self._return(scope)),
            (4 * scope.is_handler, lambda: "throw;\n"),
            (1, lambda: self._throw(scope)))

    def _throw(self, scope: Scope) -> str:
        thrown = self.dice.pick(("Error", "Fatal", "note"))
        return f"throw {thrown}({self._make(scope).number(self._depth() - 1)});\n"

    def _return(self, scope: Scope) -> str:
        make, depth = self._make(scope), self._depth()
        if scope.result is Result.VOID:
            return f"return (void){make.effect(depth)};\n" if self.dice.chance(0.2) else "return;\n"
        if scope.result is Result.REFERENCE:
            return f"return cell({make.number(depth)});\n"
        if scope.result is Result.OBJ:
            return f"return {make.new_obj(depth)};\n"
        pattern = self.dice.pick(("return {};\n", "return {};\n", "return {{{}}};\n"))
        return pattern.format(make.number(depth))

    def _compound(self, scope: Scope, size: int, may_declare: bool) -> str:
        form: Callable[[Scope, int], str] = self.dice.weighted(
            (3, self._if), (1.2, self._while), (1, self._do), (1.5, self._for),
            (1.3, self._range_for), (1.5, self._switch), (3.5, self._try),
            (4 * (self.has_finally and scope.is_async), self._finally),
            (1, self._goto_ahead), (0.7 * may_declare, self._goto_behind), (0.5, self._goto_into),
            (1.5 * may_declare, self._lambda), (0.3, self._if_constexpr))
        return form(scope, size) + "\n"

    def _split(self, size: int) -> tuple[int, int]:
        first = self.dice.between(1, max(1, size - 1))
        return first, max(1, size - first)

    def _init(self, header: Scope, chance: float) -> str:
        if not self.dice.chance(chance):
            return ""
        if self.dice.chance(0.2):
            return self._make(header).effect(self._depth()) + "; "
        declare = self._declare(header)
        return self.dice.call((2, declare.number), (2, declare.thing),
                              (header.is_async, declare.disposable)) + "; "

    def _substatement(self, header: Scope, size: int) -> str:
        if size == 1 and self.dice.chance(0.3):
            return self._make(header).effect(self._depth()) + ";"
        return self.block(header.body(), size)

    def _if(self, scope: Scope, size: int) -> str:
        header = scope.inner()
        text = "if (" + self._init(header, 0.3)
        if self.dice.chance(0.25):
            declare = self._declare(header)
            text += self.dice.call((2, declare.thing), (header.is_async, declare.disposable))
        else:
            text += self._make(header).condition(self._depth())
        if self.dice.chance(0.4):
            return f"{text}) {self._substatement(header, size)}"
        first, second = self._split(size)
        text += f") {self._substatement(header, first)} else "
        if self.dice.chance(0.2):
            return text + self._if(header, second)
        return text + self._substatement(header, second)

    def _if_constexpr(self, scope: Scope, size: int) -> str:
        first, second = self._split(size)
        test = f"sizeof({self.dice.pick(scope.thing_types)}) {self.dice.pick('<>')} 1"
        return (f"if constexpr ({test}) {self.block(scope.inner(), first)}"
                f" else {self.block(scope.inner(), second)}")

    def _loop_condition(self, header: Scope, may_declare: bool = True) -> str:
        name = header.reserve(self.dice) if may_declare and self.dice.chance(0.25) else ""
        make, depth = self._make(header), self._depth()
        if name:
            text = f"U {name} = more() ? {make.number(depth)} : 0u"
            header.add(name, Kind.NUMBER)
            return text
        return self.dice.call(
            (1, lambda: "more()"),
            (header.is_async, lambda: "await hop_if(more())"),
            (1, lambda: f"more() && {make.condition(depth)}"),
            (1, lambda: f"{make.effect(depth)}, more()"))

    def _loop_body(self, header: Scope, size: int) -> str:
        header.can_break = header.can_continue = True
        return self._substatement(header, size)

    def _while(self, scope: Scope, size: int) -> str:
        header = scope.inner()
        if header.is_async and self.dice.chance(0.25):
            # With no step, which GCC 12 runs after it has destroyed the condition's variable.
            words = self.dice.pick(("while ({})", "for (; {};)"))
            variable = self._declare(header).disposable()
            return f"{words.format(variable)} {self._loop_body(header, size)}"
        return f"while ({self._loop_condition(header)}) {self._loop_body(header, size)}"

    def _do(self, scope: Scope, size: int) -> str:
        return (f"do {self._loop_body(scope.inner(), size)}"
                f" while ({self._loop_condition(scope.inner(), may_declare=False)});")

    def _for(self, scope: Scope, size: int) -> str:
        header = scope.inner()
        init = self._init(header, 0.7) or "; "
        condition = self._loop_condition(header)
        step = self._make(header).effect(self._depth()) if self.dice.chance(0.8) else ""
        return f"for ({init}{condition}; {step}) {self._loop_body(header, size)}"

    def _range_for(self, scope: Scope, size: int) -> str:
        header = scope.inner()
        name = header.reserve(self.dice)
        make, depth = self._make(header).operand(), self._depth()
        arrays = header.of(Kind.ARRAY)
        numbers: Elements = ((Kind.NUMBER, "U"), (Kind.CONSTANT, "const auto&"),
                             (Kind.THING, "const Converted&"))
        if header.is_async:
            numbers += ((Kind.THING, header.variable_type("Res")),)
        places: Elements = (*numbers, (Kind.NUMBER, "U&"))
        objs: Elements = ((Kind.OBJ, "const Obj&"), (Kind.OBJ, "Obj"))
        ranges: tuple[tuple[float, Callable[[], tuple[Elements, str]]], ...] = (
            (3, lambda: (places, f"Range({make.number(depth)})")),
            (4 * bool(arrays), lambda: (places, self.dice.pick(arrays))),
            (1, lambda: (numbers, f"{{{make.numbers(2, depth)}}}")),
            (1, lambda: (objs, f"{{{make.first_element()}, {make.obj(depth)}}}")))
        elements, source = self.dice.call(*ranges)
        kind, spelled = self.dice.pick(elements)
        header.add(name, kind)
        return f"for ({spelled} {name} : {source}) {self._loop_body(header, size)}"

    def _switch(self, scope: Scope, size: int) -> str:
        header = scope.inner()
        text = "switch (" + self._init(header, 0.25)
        name = header.reserve(self.dice) if self.dice.chance(0.2) else ""
        value = f"{self._make(header).number(self._depth())} % 3u"
        if name:
            header.add(name, Kind.NUMBER)
        text += (f"U {name} = " if name else "") + value + ") {\n"
        header.can_break = True
        labels = ["case 0", "case 1", "case 2"][:self.dice.between(2, 3)]
        if self.dice.chance(0.6):
            labels[self.dice.between(0, len(labels) - 1)] = "default"
        for label in labels:
            share = max(1, size // len(labels))
            text += f"{label}:\n"
            if self.dice.chance(0.5):
                text += self.block(header.inner(), share) + "\n"
            else:
                text += self.sequence(header.body(), share, may_declare=False)
            is_last = label == labels[-1]
            text += "break;\n" if is_last or self.dice.chance(0.5) else "[[fallthrough]];\n"
        return text + "}"

    def handlers(self, scope: Scope, size: int, must_leave: bool = False) -> str:
        """`must_leave` is for a function-try-block, whose handlers have to return."""
        caught = [kind for kind in ("Fatal", "Error", "U", "...") if self.dice.chance(0.4)]
        caught = caught[-2:] or ["..."]
        text = ""
        for kind in caught:
            inner = scope.body() if must_leave else scope.inner()
            inner.is_handler = True
            if kind != "..." and self.dice.chance(0.85):
                name = inner.reserve(self.dice)
                use = name if kind == "U" else f"{name}.id"
                access, pattern = self.dice.pick(((Kind.NUMBER, "{} {}"), (Kind.NUMBER, "{}& {}"),
                                                  (Kind.CONSTANT, "const {}& {}")))
                inner.add(name, access, use)
                kind = pattern.format(kind, name)
            share = max(1, size // len(caught))
            body = self.function_body(inner, share) if must_leave else self.block(inner, share)
            text += f" catch ({kind}) {body}"
        return text

    def _try(self, scope: Scope, size: int) -> str:
        first, second = self._split(size)
        inner = scope.inner()
        body = self.sequence(inner, first)
        if self.dice.chance(0.6):
            body += f"if (flip()) {self._throw(inner)}"
        return f"try {{\n{body}}}{self.handlers(scope, second)}"

    def _finally(self, scope: Scope, size: int) -> str:
        cleanup_size = self.dice.between(1, max(1, size // 2))
        protected = scope.inner()
        if scope.result is Result.OBJ:
            # C++ compilers disagree on when a result dies if the function then throws.
            protected.result = None
        write = self.dice.pick((self._try, self._leaving_block))
        body = write(protected, max(1, size - cleanup_size))
        cleanup = self.block(scope.enclosed(), cleanup_size)
        guard = f"finally{self.dice.serial()}"
        return either(
            f"{body} [[finally]] {cleanup}",
            f"{{\nFinally {guard}{{[&] {cleanup}}};\ntry {{\n{body}\n}} catch (...) {{\n"
            f"{guard}.pending = std::current_exception();\n}}\n{guard}.finish();\n}}")

    def _leaving_block(self, scope: Scope, size: int) -> str:
        return f"{{\n{self.sequence(scope, size)}if (flip()) {self._jump(scope)}}}"

    def _label(self) -> str:
        return f"label{self.dice.serial()}"

    def _goto_ahead(self, scope: Scope, size: int) -> str:
        label, inner = self._label(), scope.inner()
        inner.labels_ahead += (label,)
        return (f"{{\n{self.sequence(inner, size)}if (flip()) goto {label};\n"
                f"{self._simple(inner)}}}\n{label}:;")

    def _goto_behind(self, scope: Scope, size: int) -> str:
        label = self._label()
        scope.labels_behind += (label,)
        return f"{label}:;\n{self.sequence(scope, size)}if (more()) goto {label};"

    def _goto_into(self, scope: Scope, size: int) -> str:
        label, inner = self._label(), scope.inner()
        first, second = self._split(size)
        jump = f"if ({self._make(scope).condition(self._depth())}) goto {label};\n"
        if self.dice.chance(0.5):
            head = f"while ({self._loop_condition(inner, may_declare=False)})"
            inner.can_break = inner.can_continue = True
        else:
            head = f"if ({self._make(inner).condition(self._depth())})"
        return (f"{jump}{head} {{\n{self.sequence(inner, first, may_declare=False)}"
                f"{label}:;\n{self.sequence(inner, second)}}}")

    def _lambda(self, scope: Scope, size: int) -> str:
        is_async = scope.is_async and self.dice.chance(0.5)
        is_mutable = self.dice.chance(0.3)
        captures, inner = capture_list(self.dice, scope, is_mutable)
        inner.is_async, inner.result = is_async, Result.NUMBER
        parameter = inner.reserve(self.dice)
        inner.add(parameter, Kind.NUMBER)
        spelled = "auto" if self.dice.chance(0.2) else "U"
        closure = (f"[{captures}] {marked_async(self.dice) * is_async}({spelled} {parameter})"
                   f"{' mutable' * is_mutable} -> {'task<U>' if is_async else 'U'}"
                   f" {self.function_body(inner, size)}")
        if self.dice.chance(0.25):
            return f"note({'await ' * is_async}{closure}({self._make(scope).literal()}));"
        name = f"lambda{self.dice.serial()}"
        callee = Callee((name,), Result.NUMBER, is_async=is_async)
        scope.names[name] = Name(Kind.CALLEE, name, callee)
        pause = "await hop();\n" if scope.is_async and self.dice.chance(0.5) else ""
        return f"auto {name} = {closure};\n{pause}note({self._make(scope).call(callee, 1)});"
