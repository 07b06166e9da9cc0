"""Krait as a library: what host/embed/ asks of Python. assembly/modules/embedding/ has the native part."""

import _io
import builtins
import linecache
import posix
import sys
from _imp import _download  # type: ignore[attr-defined]

import _system
import _waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from types import CodeType
    from typing import Any, NoReturn

_native: Any = sys.modules[__name__]
_namespace = vars(sys.modules["__main__"])

_COROUTINE_FLAG = 0x80
_PROGRAMS_KEPT = 32
_LONGEST_PROGRAM_KEPT = 4096

_programs: dict[tuple[str, str], CodeType] = {}
_named_sources: dict[str, None] = {}
_host_modules: dict[str, list[str]] = {}
_lasting_input: Any = None
_unseeded_generators: list[Any] = []
_read_line = builtins.input
_registered_lines = linecache._getlines_from_code  # type: ignore[attr-defined]


class HostError(Exception):
    """What a JavaScript function threw."""

    __module__ = "krait"
    __slots__ = ("_thrown",)
    _thrown: object


def input(prompt: object = "", /) -> str:
    """Read a line from standard input, after showing the prompt."""
    if sys.stdin is sys.__stdin__ and sys.stdout is sys.__stdout__ and _native.offer_prompt(prompt := str(prompt)):
        return _read_line()
    return _read_line(prompt)


def split_lines(source: str) -> list[str]:
    """Only at the ends of lines that the tokenizer knows."""
    return [line + "\n" for line in source.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")]


def _lines_of_code(code: CodeType) -> list[str]:
    source = _native.source_of(code)
    return _registered_lines(code) if source is None else split_lines(source)  # type: ignore[no-any-return]


def start(argv: list[str]) -> None:
    """Connect an interpreter that has just left the boot image."""
    posix.environ.update(posix._create_environ())  # type: ignore[attr-defined]
    # The host gathers the lines, so that nothing is left behind when a run is stopped.
    _system.create_standard_streams(True)
    _native.use_namespace(_namespace)
    sys.argv = argv
    sys.path.insert(0, "")
    builtins.input = input
    linecache._getlines_from_code = _lines_of_code  # type: ignore[attr-defined]


def start_copy(argv: list[str] | None, has_new_environment: bool) -> None:
    """Connect a fork, or an interpreter from a snapshot."""
    global _lasting_input
    _native.drop_handles()
    _native.forget_local_zone()
    _lasting_input = None
    _open_input()
    if argv is not None:
        sys.argv[:] = argv
    if has_new_environment:
        posix.environ.clear()
        posix.environ.update(posix._create_environ())  # type: ignore[attr-defined]
    generator = getattr(sys.modules.get("random"), "_inst", None)
    if generator is not None and not sys.modules["_random"]._was_seeded(generator):
        generator.seed()


def use_packages(folder: str) -> None:
    sys.path.append(folder)


def start_app() -> None:
    """For an interpreter from `krait build`."""
    for generator in _unseeded_generators:
        generator.seed()


def collect() -> None:
    import gc

    gc.collect()


def _use_as_input(stream: Any) -> None:
    if sys.stdin is sys.__stdin__:
        sys.stdin = stream
    sys.__stdin__ = stream  # type: ignore[misc]


def _open_input() -> None:
    raw = _io.FileIO(0, closefd=False)
    raw.name = "<stdin>"
    stream = _io.TextIOWrapper(_io.BufferedReader(raw), "utf-8", newline="\n")
    stream.mode = "r"  # type: ignore[misc]
    _use_as_input(stream)


def switch_input(is_lasting: bool) -> None:
    """What was read ahead from one source must not be taken for another's."""
    global _lasting_input
    if _lasting_input is None:
        _lasting_input = sys.__stdin__
    if is_lasting:
        _use_as_input(_lasting_input)
        _lasting_input = None
    else:
        _open_input()


def reopen_input() -> None:
    """`exit()` closes it."""
    if getattr(sys.__stdin__, "closed", False):
        _open_input()


def _host_module(name: str) -> Any:
    module = sys.modules.get(name) if name in _host_modules else None
    if module is None:
        module = sys.modules[name] = type(sys)(name)
        module.__spec__ = type(sys.__spec__)(name, None, origin="host")
        _host_modules[name] = []
        if "." in name:
            package_name, _, last = name.rpartition(".")
            package = _host_module(package_name)
            vars(package).update({"__path__": [], last: module})
    return module


def install_modules(modules: dict[str, Any]) -> None:
    """They replace those of the interpreter that this is a copy of. A module that both have stays the same object."""
    for name, attributes in list(_host_modules.items()):
        if name in sys.modules and name in modules:
            for attribute in attributes:
                vars(sys.modules[name]).pop(attribute, None)
        elif not any(other.startswith(f"{name}.") for other in modules):
            sys.modules.pop(name, None)
            del _host_modules[name]
    for name, contents in modules.items():
        for attribute, value in contents.items():
            _native.name_function(value, attribute)
        vars(_host_module(name)).update(contents)
        _host_modules[name] = list(contents)


def _remember(table: dict[Any, Any], key: object, value: object) -> Any:
    """Give the key that had to make room, if any."""
    table[key] = value
    if len(table) > _PROGRAMS_KEPT:
        del table[oldest := next(iter(table))]
        return oldest
    return None


def run(source: str, filename: str, inputs: dict[str, Any] | None) -> object:
    code = _programs.get((source, filename))
    if code is None:
        if ticket := _download(source, True):
            _waiting.wait_for(ticket)
        code = _native.compile_program(source, filename)
        if len(source) <= _LONGEST_PROGRAM_KEPT:
            _remember(_programs, (source, filename), code)
    if not filename.startswith("<"):
        linecache.cache[filename] = len(source), None, split_lines(source), filename
        linecache.cache.pop(_remember(_named_sources, filename, None), None)
    if inputs:
        _namespace.update(inputs)
    result = _system.run_program(code, _namespace)
    # The core awaits a coroutine that this returns, which one that is only the last value must not be.
    return _giving(result) if type(result).__name__ == "coroutine" and not code.co_flags & _COROUTINE_FLAG else result


async def _giving(value: object) -> object:
    return value


def call_with_inputs(target: Any, args: list[object], kwargs: dict[str, object], inputs: dict[str, object]) -> object:
    _namespace.update(inputs)
    return (find_callable(target) if isinstance(target, str) else target)(*args, **kwargs)


def complete(coroutine: Coroutine[Any, Any, Any], is_visitor: bool) -> object:
    """A visitor runs beside the thread whose identity it has, so it cannot run a loop under that identity."""
    if not is_visitor:
        return _waiting.run_top_level(coroutine)
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    loop = asyncio._get_running_loop()
    if loop is not None and asyncio.current_task(loop) is None:
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(asyncio.run, coroutine).result()


def find_callable(name: str) -> Any:
    first, *rest = name.split(".")
    scope = _namespace if first in _namespace else vars(builtins)
    if first not in scope:
        raise NameError(f"name {first!r} is not defined", name=first)
    found = scope[first]
    for attribute in rest:
        found = getattr(found, attribute)
    return found


def get_global(name: str) -> list[object]:
    """In a list, which also keeps a coroutine from being run."""
    return [_namespace[name]] if name in _namespace else []


def set_global(name: str, value: object) -> None:
    _namespace[name] = value


def raise_host_error(chain: list[tuple[str, object]] | str) -> NoReturn:
    """The chain has what was thrown and then its causes, each with its message. Text is about a bad result."""
    if isinstance(chain, str):
        raise TypeError(chain)
    cause = None
    for message, thrown in reversed(chain):
        error = HostError(message)
        error._thrown = thrown
        if cause is not None:
            error.__cause__ = cause
        cause = error
    try:
        raise error
    finally:
        del error, cause


def wait_for(ticket: int) -> None:
    _waiting.wait_for(ticket)


def wait_for_answer(ticket: int, take_answer: Callable[[], object]) -> object:
    if not ticket:
        raise RuntimeError("a synchronous call cannot wait for a JavaScript promise: use run() or call()")
    _waiting.wait_for(ticket)
    return take_answer()


async def await_answer(ticket: int | None, take_answer: Callable[[], object]) -> object:
    """There is no ticket if the answer is ready."""
    if ticket == 0:
        wait_for_answer(ticket, take_answer)
    if ticket:
        await _waiting.woken(ticket)
    return take_answer()


def fields_of(instance: Any) -> dict[str, object]:
    fields = type(instance).__dataclass_fields__.values()
    return {each.name: getattr(instance, each.name) for each in fields if each._field_type.name == "_FIELD"}


def milliseconds_of(moment: Any) -> int:
    """A naive one is in local time."""
    return round(moment.replace(microsecond=0).timestamp()) * 1000 + int(moment.microsecond) // 1000


def moment_at(milliseconds: int) -> object:
    from _datetime import UTC, datetime, timedelta

    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
