"""Rewrites a source so that its functions await as often as they can, and do what they did.

    int f() { g(); return h(); }

keeps its signature, and its body becomes an async lambda that is run to its end:

    int f() { return finish([&] [[async]] () -> task<int> {
      await pause(0); g(); await pause(0); return (await fused(h())); }()); }

Nothing is put inside a macro's invocation, and no line moves.
"""
import itertools
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import (Cursor, CursorKind, Diagnostic, Index, StorageClass, TranslationUnit,
                          TypeKind)

_WITHOUT_RESULT = {CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR}
_CALLED = {CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD}
_FUNCTIONS = {*_CALLED, *_WITHOUT_RESULT, CursorKind.FUNCTION_TEMPLATE}
# No await can go inside these.
_CLOSED = {CursorKind.LAMBDA_EXPR, CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL,
           CursorKind.UNION_DECL, CursorKind.ENUM_DECL, CursorKind.CXX_UNARY_EXPR,
           CursorKind.STATIC_ASSERT, CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL,
           CursorKind.CXX_TYPEID_EXPR}
_LABELS = {CursorKind.CASE_STMT, CursorKind.DEFAULT_STMT, CursorKind.NULL_STMT}
_SCALARS = {TypeKind.BOOL, TypeKind.CHAR_S, TypeKind.INT, TypeKind.UINT, TypeKind.LONG,
            TypeKind.ULONG, TypeKind.DOUBLE, TypeKind.POINTER, TypeKind.ENUM}
# A body with one of these words, or under one, would mean something else in any lambda.
_UNFIT_HEAD = re.compile(rb"\b(constexpr|consteval|noreturn)\b")
_UNFIT_BODY = re.compile(rb"\b(va_start|setjmp|alloca|vfork|__func__|__FUNCTION__)\b")

_Edit = tuple[int, str]  # An offset, and the text to insert there.


class ParseError(Exception):
    pass


@dataclass(frozen=True)
class Dialect:
    prelude: str
    callees: Sequence[str]  # What the awaits call, in turn.
    is_native: bool = False


TESTING = Dialect("prelude.hpp", ("real_pause", "real_pause", "real_fused"))
# For the benchmark, which compares the two.
TIMING = {"lowered": Dialect("prelude.hpp", ("real_pause",)),
          "native": Dialect("native_prelude.hpp", ("real_pause",), is_native=True)}


@dataclass(frozen=True)
class Marked:
    text: bytes
    functions: int
    awaits: int
    unfit: int  # Functions that stay plain because no lambda can hold their body.


def _span(node: Cursor) -> tuple[int, int]:
    return node.extent.start.offset, node.extent.end.offset


class _Marker:
    def __init__(self, source: Path, flags: Sequence[str], dialect: Dialect) -> None:
        self.source = source
        self.is_native = dialect.is_native
        self.text = source.read_bytes()
        self.unit = Index.create().parse(str(source), ["-xc++", "-w", *flags],
                                         options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        if errors := [each for each in self.unit.diagnostics if each.severity >= Diagnostic.Error]:
            raise ParseError("\n".join(map(str, errors)))
        macros = [_span(node) for node in self._own_children(self.unit.cursor)
                  if node.kind == CursorKind.MACRO_INSTANTIATION]
        self.macro_starts = {start for start, _ in macros}
        self.in_macro = {offset for span in macros for offset in range(*span)}
        self.callees = itertools.cycle(dialect.callees)

    def _own_children(self, node: Cursor) -> Iterator[Cursor]:
        return (child for child in node.get_children()
                if child.location.file and child.location.file.name == str(self.source))

    def definitions(self, scope: Cursor) -> Iterator[tuple[Cursor, Cursor]]:
        """Yields each function whose body is written out in the source, and that body."""
        for node in self._own_children(scope):
            if node.kind in _FUNCTIONS:
                yield from ((node, part) for part in node.get_children()
                            if part.kind == CursorKind.COMPOUND_STMT
                            and not node.is_default_method()
                            and _span(part)[0] not in self.in_macro)
            elif node.kind.is_declaration() or node.kind == CursorKind.LINKAGE_SPEC:
                yield from self.definitions(node)

    def is_fit(self, function: Cursor, body: Cursor) -> bool:
        start, end = _span(body)
        return not (function.spelling == "main" or "auto" in function.result_type.spelling
                    or _UNFIT_HEAD.search(self.text, _span(function)[0], start)
                    or _UNFIT_BODY.search(self.text, start, end))

    def edits(self, function: Cursor, body: Cursor) -> list[_Edit]:
        """There are none for a body that has no place for an await."""
        awaits = list(self._awaits(body))
        if not awaits:
            return []
        start, end = _span(body)
        result = "void" if function.kind in _WITHOUT_RESULT else function.result_type.spelling
        opening = (f"{{ {'return ' * (result != 'void')}"
                   f"real_finish([&] [[async]] () -> real_task<{result}> ")
        return [(start, opening), *awaits, (end, "()); }")]

    def _is_closed(self, node: Cursor) -> bool:
        start, end = _span(node)
        if node.kind == CursorKind.VAR_DECL and (
                node.storage_class == StorageClass.STATIC or node.tls_kind.value
                or _UNFIT_HEAD.search(self.text, start, node.location.offset)):
            return True
        return node.kind in _CLOSED or (start in self.in_macro and end - 1 in self.in_macro
                                        and node.kind != CursorKind.DECL_STMT)

    def _is_scalar_call(self, node: Cursor) -> bool:
        start, end = _span(node)
        callee = node.referenced if node.kind == CursorKind.CALL_EXPR else None
        return (callee is not None and callee.kind in _CALLED
                and callee.result_type.get_canonical().kind in _SCALARS
                and not callee.spelling.startswith("operator")
                and start not in self.in_macro and self.text[end - 1:end] == b")")

    def _awaits(self, node: Cursor) -> Iterator[_Edit]:
        """One before each statement of a block, and one around each call that gives a scalar."""
        if self._is_closed(node):
            return
        start, end = _span(node)
        is_block = node.kind == CursorKind.COMPOUND_STMT and start not in self.in_macro
        if self.is_native and node.kind == CursorKind.RETURN_STMT:
            yield start, "co_"
        is_wrapped = self._is_scalar_call(node)
        if is_wrapped:
            yield start, f"(await {next(self.callees)}("
        children = list(node.get_children())
        previous = None  # One macro may give several statements.
        for child in children[-1:] if node.kind == CursorKind.CASE_STMT else children:
            at = _span(child)[0]
            if (is_block and at != previous and child.kind not in _LABELS
                    and (at in self.macro_starts or at not in self.in_macro)):
                yield at, f"await {next(self.callees)}(0); "
            previous = at
            yield from self._awaits(child)
        if is_wrapped:
            yield end, "))"


def mark(source: Path, flags: Sequence[str], left_plain: Collection[str] = (),
         dialect: Dialect = TESTING) -> Marked:
    """`left_plain` holds the unqualified names of functions and classes to leave as they are."""
    marker = _Marker(source, flags, dialect)
    # A class that is defined in a declaration is visited twice.
    bodies = {_span(body): (function, body)
              for function, body in marker.definitions(marker.unit.cursor)
              if function.spelling not in left_plain
              and function.semantic_parent.spelling not in left_plain}
    fit = [marker.edits(*each) for each in bodies.values() if marker.is_fit(*each)]
    edits = sorted(itertools.chain(*fit), key=lambda edit: edit[0])
    prelude = Path(__file__).with_name(dialect.prelude).read_bytes()
    parts, done = [prelude, f'#line 1 "{source}"\n'.encode()], 0
    for offset, words in edits:
        parts += [marker.text[done:offset], words.encode()]
        done = offset
    return Marked(b"".join([*parts, marker.text[done:]]), functions=sum(map(bool, fit)),
                  awaits=sum("await " in words for _, words in edits), unfit=len(bodies) - len(fit))


if __name__ == "__main__":
    kind, original, output, plain, *compiler_flags = sys.argv[1:]
    marked = mark(Path(original), compiler_flags, plain.split(), TIMING[kind])
    Path(output).write_bytes(marked.text)
