import symtable

SOURCE = """
import os.path
limit: int = 1

def outer(a, *rest, key=None):
    global limit
    squares = [n * a for n in rest]

    class Inner(Base):
        a = 1

        def method(self, __private):
            nonlocal key
            return a, super()

    return squares

type Pair[T: int] = tuple[T, T]
"""
QUESTIONS = "referenced parameter global local free nonlocal imported assigned annotated comp_iter free_class".split()


def show(table, margin=""):
    print(margin, table.get_type(), table.get_name(), table.get_lineno(), table.is_nested())
    for name in sorted(table.get_identifiers()):
        if not name.endswith("__"):
            symbol = table.lookup(name)
            print(margin, " -", name, *[word for word in QUESTIONS if getattr(symbol, f"is_{word}")()])
    for child in table.get_children():
        show(child, margin + "  ")


show(symtable.symtable(SOURCE, "<example>", "exec"))
for arguments in ("nonlocal x", "<f>", "exec"), ("x", "<f>", "other"), (1, "<f>", "exec"):
    try:
        symtable.symtable(*arguments)
    except Exception as error:
        print(type(error).__name__, error)
