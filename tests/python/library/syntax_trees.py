import ast
import copy
import pickle
import warnings


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


SOURCE = '''\
"""Text."""
@decorate(key=1.5j, **more)
async def é[T: int = str, *Ts, **P](a, /, b=-0.0, *c: *Ts, d, **e) -> None:
    async with x as (p, *q), y:
        del a.b[1:2, ::3], z
    return [await i async for i in j if 0 < i <= 10**30], {**k, b"l": u"\\ud800"}
class Point(Base, metaclass=Meta):
    x: int = f"{a!r:>{w}} {b = }"
    y = t"{c }"
match point:
    case Point(0, y=-1 + 2j) | {"k": [*_, None], **rest} as whole if whole: pass
try:
    from ..a import b as c
except* OSError as error:
    raise error from None
'''
tree = ast.parse(SOURCE)
print(ascii(ast.dump(tree, include_attributes=True)))
print(ascii(ast.unparse(tree)))
print(ascii(tree))
for duplicate in copy.deepcopy(tree), pickle.loads(pickle.dumps(tree)), compile(tree, "f", "exec", ast.PyCF_ONLY_AST):
    print(duplicate is not tree, ast.compare(tree, duplicate, compare_attributes=True))

# The classes.
for cls in ast.AST, ast.expr, ast.Constant, ast.Dict, ast.arg, ast.Load, ast.MatchAs:
    print(cls, cls.__bases__, cls._fields, cls._attributes, cls.__match_args__, getattr(cls, "_field_types", None))
print(ast.BinOp.__doc__, ast.boolop.__doc__, ast.mod.__doc__, ast.Return.__annotations__, sep="\n")
print(ast.Name("x"), ast.Call(ast.Name("f")), ast.Return().value, copy.replace(ast.Name("x", lineno=3), id="y").lineno)
attempt(lambda: ast.Name("x", ast.Load(), 3))
attempt(lambda: ast.Name("x", id="y"))
attempt(lambda: copy.replace(ast.Name("x"), colour=1))
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    ast.Name(colour=1)
print([(warning.category.__name__, str(warning.message), warning.filename == __file__) for warning in caught])

# Options.
print(ast.dump(ast.parse("def f(a):\n  # type: (int) -> str\n  pass  # type: ignore[x]", type_comments=True)))
print(ast.dump(ast.parse("(int, *str) -> bool", mode="func_type")))
print(ast.dump(ast.parse("'doc'\n'next'\n'%s!' % (a,), __debug__\nmatch a:\n  case -1: pass", optimize=2)))
attempt(lambda: ast.parse("(a := 1)", feature_version=(3, 7)))

# Compiling trees.
for value in 0.0, -0.0, 1, True, 2**70, 1j, "\ud83d\ude00", b"b", ..., None, (1, (1.0,)), frozenset({2}), [1]:
    expression = ast.fix_missing_locations(ast.Expression(ast.Constant(value)))
    attempt(lambda expression=expression: ascii(eval(compile(expression, "f", "eval"))))
print(eval(compile(ast.parse("+".join(["1"] * 2000), mode="eval"), "f", "eval")))
attempt(lambda: compile(ast.parse("1"), "f", "eval"))
attempt(lambda: compile(ast.Expression(ast.Name("x")), "f", "eval"))
attempt(lambda: compile([0], "f", "exec"))

name, target = ast.Name("x"), ast.Name("x", ast.Store())
for statement in (
    ast.Expr(target),
    ast.Expr(None),
    ast.Expr(ast.Name(1)),
    ast.Expr(ast.Name("None")),
    ast.Expr(ast.BinOp(name, 5, name)),
    ast.Expr(ast.BoolOp(ast.And(), [name])),
    ast.Expr(ast.List((name,))),
    ast.Expr(ast.List([None])),
    ast.Expr(ast.Compare(name, [], [name])),
    ast.Assign([ast.Constant(1)], name),
    ast.Assign([], name),
    ast.If(name, []),
    ast.Raise(None, name),
    ast.Try([ast.Pass()]),
    ast.ImportFrom("a", [ast.alias("b")], -1),
    ast.Match(name, [ast.match_case(ast.MatchStar("a"), None, [ast.Pass()])]),
    ast.Match(name, [ast.match_case(ast.MatchValue(name), None, [ast.Pass()])]),
    ast.Pass(lineno=2, col_offset=0, end_lineno=1, end_col_offset=0),
    ast.Pass(lineno="1", col_offset=0),
    ast.Break(),
):
    module = ast.fix_missing_locations(ast.Module([statement]))
    attempt(lambda module=module: compile(module, "<tree>", "exec"))

endless = ast.fix_missing_locations(ast.Expression(ast.UnaryOp(ast.Not(), name)))
endless.body.operand = endless.body
try:
    compile(endless, "f", "eval")
except RecursionError:
    print("RecursionError")
