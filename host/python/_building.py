"""The Python side of `krait build`. host/cli/build/ calls these in turn."""

import _thread
import sys

import _embedding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_main = sys.modules["__main__"]
_checkpoint: Any = None


class BuildError(Exception):
    pass


def _compile(source: bytes, path: str) -> Any:
    return compile(source, path, "exec", dont_inherit=True)


def load_app(path: str) -> None:
    """Its globals are those of `__main__`, where calls look, but it runs under its own name as an import would."""
    folder, _, file = path.rpartition("/")
    name = file.removesuffix(".py")
    if name in sys.stdlib_module_names or name in sys.modules:
        name = "__app__"
    sys.path[0] = folder
    sys.modules[name] = _main
    vars(_main).update(__name__=name, __file__=path)
    with open(path, "rb") as source:
        code = _compile(source.read(), path)
    exec(code, vars(_main))
    _main.__name__ = "__main__"


def loaded_modules() -> list[str]:
    return list(sys.modules)


def import_all(names: list[str]) -> None:
    for name in names:
        try:
            __import__(name)
        except ImportError:
            pass


def note_generators() -> None:
    """Each request seeds again those that the app has not seeded itself."""
    if random := sys.modules.get("_random"):
        from _checkpoint import all_objects

        generators = [each for each in all_objects() if issubclass(type(each), random.Random)]
        _embedding._unseeded_generators[:] = [each for each in generators if not random._was_seeded(each)]


def _layers_of(stream: Any) -> list[object]:
    buffer = getattr(stream, "buffer", None)
    return [stream, buffer, getattr(buffer, "raw", None)]


def take_checkpoint(write_struct: Any) -> None:
    global _checkpoint
    from _checkpoint import Checkpoint

    streams = [layer for each in (sys.__stdin__, sys.__stdout__, sys.__stderr__) for layer in _layers_of(each)]
    _checkpoint = Checkpoint([sys.modules[__name__], globals(), *streams], write_struct)


def warm_up(source: bytes, path: str) -> None:
    from _contextvars import copy_context

    def run() -> None:
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.getcontext().copy())
        exec(_compile(source, path), {**vars(_main), "__file__": path})

    limit, threads = sys.getrecursionlimit(), _thread._count()
    copy_context().run(run)
    sys.setrecursionlimit(limit)
    if _thread._count() > threads:
        raise BuildError("the warm-up has left a thread running")


def _describe(changed: object) -> str:
    for name, module in list(sys.modules.items()):
        for variable, value in getattr(module, "__dict__", {}).items():
            if value is changed:
                return f"{name}.{variable} (a {type(changed).__name__})"
    return f"a {type(changed).__name__}"


def roll_back() -> None:
    if changed := _checkpoint.restore():
        raise BuildError(
            f"the warm-up changes {', '.join(map(_describe, changed[:5]))}, which cannot be put back, so requests "
            "would see the change: make that object inside a function, or keep the warm-up away from it"
        )


def finish() -> None:
    global _checkpoint
    _checkpoint = None
    _embedding.collect()
