import builtins
import importlib
import os
import sys

root = os.path.join(os.environ.get("TMPDIR", "/tmp"), f"krait imports {os.getpid()} {os.urandom(4).hex()}")
FILES = {
    "shop/__init__.py": "__all__ = ['cart']\nprint('shop runs')",
    "shop/cart.py": "from . import prices\nfrom .deep.item import NAME\nimport shop.prices as same",
    "shop/prices.py": "from shop import cart\nTAX = 7",
    "shop/deep/item.py": "NAME = __name__\nfrom ..prices import TAX",
    "shop/escapes.py": "from ... import anything",
    "first.py": "import second\nVALUE = 1",
    "second.py": "from first import VALUE",
    "fails.py": "raise KeyError('in the body')",
    "colorsys.py": "SHADOWS = True",
    "replaces.py": "import sys\nsys.modules[__name__] = 'a string'",
}
for name, text in FILES.items():
    os.makedirs(os.path.dirname(f"{root}/{name}"), exist_ok=True)
    with open(f"{root}/{name}", "w") as file:
        file.write(text)
sys.path.insert(0, root)
sys.dont_write_bytecode = True


def attempt(source, **namespace):
    try:
        exec(source, namespace)
    except Exception as error:
        print(f"{type(error).__name__}: {error}".replace(root, ""), getattr(error, "name", None))


attempt("from shop import *; print(cart.NAME, cart.same.TAX, cart.__package__, cart.__spec__.name)")
attempt("import shop.deep.item; print(shop.__name__, type(shop.deep.__path__).__name__)")
attempt("import shop.escapes")
attempt("import shop.missing")
attempt("import shop.cart.part")
attempt("from shop import missing")
attempt("from sys import missing")
attempt("import first")
attempt("import fails")
print("fails" in sys.modules, "first" in sys.modules)
attempt("import colorsys; print(colorsys.SHADOWS)")
attempt("import replaces; print(replaces)")
attempt("from . import anything", __package__="")
attempt("from .cart import NAME; print(NAME)", __package__="shop")
sys.modules["blocked"] = None
attempt("import blocked")
attempt("__import__('')")
attempt("__import__(1)")
attempt("__import__('os', level=-1)")
attempt("__import__('os', level=1)")
print(__import__("os.path").__name__, __import__("os.path", fromlist=["join"]).__name__)
print(__import__("deep.item", {"__package__": "shop"}, level=1).__name__)
importlib.reload(sys.modules["shop"])

original = builtins.__import__
builtins.__import__ = lambda name, *rest: print(name, rest[2:]) or original(name, *rest)
exec("from os import sep")
builtins.__import__ = original

keyword = importlib.import_module("keyword")
with open(keyword.__file__) as file:
    print(keyword.__file__.endswith("/lib/python3.14/keyword.py"), "kwlist" in file.read())
print(sys.modules["sys"], importlib.import_module("errno"), os.__spec__.origin, "time" in sys.builtin_module_names)
print("json" in sys.stdlib_module_names, "keyword.py" in os.listdir(os.path.dirname(keyword.__file__)))

for top, _, names in os.walk(root, topdown=False):
    for name in names:
        os.remove(f"{top}/{name}")
    os.rmdir(top)
