x = "global"
print(eval("1 + 2"), eval("  x"), eval("x", {"x": 1}), eval("x, y", {"x": 1}, {"y": 2}), eval(b"'bytes'"))
namespace = {}
exec("a = 1\ndef f(): return a\nclass C: b = a + 1", namespace)
namespace["a"] = 5
print(sorted(namespace), namespace["f"](), namespace["C"].b)
outer, inner = {}, {}
exec("global g\ng = 1\nl = 2\ndef f(): return l", outer, inner)
print("g" in outer, sorted(inner))
try:
    inner["f"]()
except NameError as error:
    print(error)


def in_function():
    x = "local"
    exec("x = 'changed'")
    return x, eval("x"), eval("[x for _ in 'a']"), eval("lambda: x")()


print(in_function())


class Names:
    def __getitem__(self, name):
        if name == "print":
            raise KeyError(name)
        return name.upper()

    def __setitem__(self, name, value):
        print("store", name, value)

    def __delitem__(self, name):
        print("delete", name)


exec("a = b + c; del d; print(e)", {}, Names())
print(eval("len(1)", {"__builtins__": {"len": lambda value: "own builtins"}}))
code = compile("n * 2", "<formula>", "eval")
print(code.co_filename, code.co_name, [eval(code, {"n": n}) for n in (1, "a", [0])])
exec(compile("1 + 1; None; 'shown'", "<input>", "single"))
for source in [
    "1 +",
    "x = (1,\n2",
    "return",
    "def f():\n  nonlocal q",
    "def f(a, a): pass",
    "f() = 1",
    "if x:\npass",
    "for x in y:\n  def f(): break",
    "def f():\n  x = 1\n  global x",
    "def f(): await x",
    "'open",
]:
    try:
        compile(source, "<text>", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.msg, error.lineno, error.offset)
for call in (
    lambda: eval(1),
    lambda: exec("1", []),
    lambda: compile("1", "", "other"),
    lambda: eval("len", {"__builtins__": {}}),
):
    try:
        call()
    except (NameError, TypeError, ValueError) as error:
        print(type(error).__name__, error)
many = ", ".join(f"v{n}" for n in range(400))
exec(f"def wide({many}):\n    {many} = [{many}][::-1]\n    return v0, v399, (lambda: v300)()", namespace)
print(namespace["wide"](*range(400)), eval(" + ".join(f"{n}.5" for n in range(400))))
