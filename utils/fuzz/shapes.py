"""Sources with one async function that is very long or very deep."""
_HEAD = """#include <movenext/gen/lowering.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>
struct Guard { explicit Guard(int); ~Guard(); };
movenext::task<int> next(int);
bool test(int);
[[async]] movenext::task<int> subject(int x) {
"""


def _function(body: str) -> str:
    return f"{_HEAD}{body}return x;\n}}\n"


def straight(statements: int) -> str:
    """One statement in five awaits, and two in five declare a local that outlives the await."""
    return _function("".join(
        f"int n{i} = x + {i};\nGuard g{i}(n{i});\nx = await next(x);\n"
        f"if (test(x)) return n{i};\nx ^= n{i};\n" for i in range(statements // 5)))


def finally_in_sequence(count: int) -> str:
    return _function("{\nif (test(x)) return await next(x);\n} [[finally]] {\nawait next(x);\n}\n"
                     * count)


def finally_around_finally(depth: int) -> str:
    """Every level returns, breaks and continues through all the levels around it."""
    opening = "{\nif (test(await next(x))) return x;\nif (test(1)) break;\nif (test(2)) continue;\n"
    closing = "} [[finally]] {\nawait next(x);\n}\n"
    return _function(f"while (test(x)) {{\n{opening * depth}{closing * depth}}}\n")


def finally_inside_finally(depth: int) -> str:
    return _function("{\nawait next(x);\n} [[finally]] {\n" * depth + "await next(x);\n"
                     + "}\n" * depth)


def blocks(depth: int) -> str:
    return _function("{\n" * depth + "x = await next(x);\n" + "}\n" * depth)


def parentheses(depth: int) -> str:
    return _function(f"x = {'(' * depth}await next(x){')' * depth};\n")


def operators(depth: int) -> str:
    """Nests without brackets: the await is the innermost operand of a long sum."""
    return _function("x = await next(x)" + "\n+ x" * depth + ";\n")


def else_ifs(depth: int) -> str:
    """Nests without brackets: the await is the last branch of a long chain."""
    return _function("if (test(x)) ++x; else\n" * depth + "x = await next(x);\n")
