"""The data of `sys`, and its functions that are written in Python."""

import _imp
import _types
import builtins
import sys

import _monitoring
import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FLAGS: dict[str, int] = {
    "debug": 0,
    "inspect": 0,
    "interactive": 0,
    "optimize": 0,
    "dont_write_bytecode": 1,
    "no_user_site": 0,
    "no_site": 0,
    "ignore_environment": 0,
    "verbose": 0,
    "bytes_warning": 0,
    "quiet": 0,
    "hash_randomization": 1,
    "isolated": 0,
    "dev_mode": False,
    "utf8_mode": 1,
    "warn_default_encoding": 0,
    "safe_path": False,
    "int_max_str_digits": 4300,
    "gil": 1,
    "thread_inherit_context": 0,
    "context_aware_warnings": 0,
}
_FLAGS_IN_TUPLE = 18

_audit_hooks: list[Callable[[str, tuple[Any, ...]], object]] = []


def _describe_jit() -> Any:
    """`sys._jit` speaks of CPython's own JIT."""
    module = type(sys)("sys._jit")
    vars(module).update(dict.fromkeys(("is_available", "is_enabled", "is_active"), lambda: False))
    return module


def _record(name: str, fields: dict[str, Any], count: int = -1) -> Any:
    return _system.new_record(_system.new_record_type(f"sys.{name}", " ".join(fields), count), tuple(fields.values()))


def _describe_numbers() -> dict[str, Any]:
    floats = {"max": 1.7976931348623157e308, "max_exp": 1024, "max_10_exp": 308, "min": 2.0**-1022, "min_exp": -1021}
    floats |= {"min_10_exp": -307, "dig": 15, "mant_dig": 53, "epsilon": 2.0**-52, "radix": 2, "rounds": 1}
    integers = {"bits_per_digit": 32, "sizeof_digit": 4, "default_max_str_digits": 4300}
    integers |= {"str_digits_check_threshold": 640}
    hashes: dict[str, Any] = {"width": 64, "modulus": 2**61 - 1, "inf": 314159, "nan": 0, "imag": 1000003}
    hashes |= {"algorithm": "siphash13", "hash_bits": 64, "seed_bits": 128, "cutoff": 0}
    return {
        "float_info": _record("float_info", floats),
        "int_info": _record("int_info", integers),
        "hash_info": _record("hash_info", hashes),
        "float_repr_style": "short",
        "maxsize": 2**63 - 1,
        "maxunicode": 0x10FFFF,
        "byteorder": "little",
    }


def _describe_version() -> dict[str, Any]:
    language, own = _system.versions()
    major, minor, micro = map(int, language.split("."))
    version = _record(
        "version_info", {"major": major, "minor": minor, "micro": micro, "releaselevel": "final", "serial": 0}
    )
    own_major, own_minor, own_micro = map(int, own.split("."))
    return {
        "version": f"{language} (krait-{own}) [WebAssembly]",
        "version_info": version,
        "hexversion": major << 24 | minor << 16 | micro << 8 | 0xF0,
        "_jit": _describe_jit(),
        "implementation": _types.SimpleNamespace(
            name="krait",
            cache_tag=f"krait-{major}{minor}",
            version=_system.new_record(type(version), (own_major, own_minor, own_micro, "final", 0)),
            hexversion=own_major << 24 | own_minor << 16 | own_micro << 8 | 0xF0,
            supports_isolated_interpreters=False,
        ),
        "platform": "wasi",
        "abiflags": "",
        "api_version": 1013,
        "copyright": "Copyright (c) the Krait authors.\n\nCopyright (c) 2001 Python Software Foundation.",
        "_framework": "",
        "_git": ("Krait", "", ""),
    }


def _describe_imports() -> dict[str, Any]:
    library, names = _system.library()
    built_in = tuple(sorted(set(_imp._built_in_names())))  # type: ignore[attr-defined]
    return {
        "builtin_module_names": built_in,
        "stdlib_module_names": frozenset((*built_in, *names)),
        "_stdlib_dir": library,
        "path": [library],
        "meta_path": [],
        "path_hooks": [],
        "path_importer_cache": {},
        "dont_write_bytecode": True,
        "pycache_prefix": None,
        "platlibdir": "lib",
        "_home": None,
        **dict.fromkeys(("prefix", "exec_prefix", "base_prefix", "base_exec_prefix"), "/"),
    }


def add_data() -> None:
    vars(sys).update(
        _describe_numbers() | _describe_version() | _describe_imports(),
        flags=_record("flags", _FLAGS, _FLAGS_IN_TUPLE),
        thread_info=_record("thread_info", {"name": "pthread-stubs", "lock": None, "version": None}),
        monitoring=_monitoring,
        argv=[""],
        orig_argv=[],
        executable="",
        _base_executable="",
        warnoptions=[],
        _xoptions={},
        __displayhook__=sys.displayhook,
        __breakpointhook__=sys.breakpointhook,
    )


def set_flags(changes: dict[str, int]) -> None:
    _FLAGS.update(changes)
    sys.flags = _system.new_record(type(sys.flags), tuple(_FLAGS.values()))


def display(value: object) -> None:
    if value is None:
        return
    vars(builtins)["_"] = None
    file = getattr(sys, "stdout", None)
    if file is None:
        raise RuntimeError("lost sys.stdout")
    text = repr(value)
    try:
        file.write(text)
    except UnicodeEncodeError:
        file.write(text.encode(file.encoding, "backslashreplace").decode(file.encoding))
    file.write("\n")
    vars(builtins)["_"] = value


def enter_debugger(*args: object, **kwargs: object) -> Any:
    import os

    setting = ("" if sys.flags.ignore_environment else os.environ.get("PYTHONBREAKPOINT")) or "pdb.set_trace"
    if setting == "0":
        return None
    module, dot, name = setting.rpartition(".")
    try:
        hook = getattr(__import__(module if dot else "builtins", fromlist=["__name__"]), name)
    except ImportError, AttributeError, ValueError:
        import warnings

        warnings.warn(f'Ignoring unimportable $PYTHONBREAKPOINT: "{setting}"', RuntimeWarning, stacklevel=1)
        return None
    return hook(*args, **kwargs)


def size_of(value: object, *default: object) -> object:
    try:
        size = type(value).__sizeof__(value)
        if not isinstance(size, int):
            raise TypeError("an integer is required")
    except TypeError:
        if not default:
            raise
        return default[0]
    if size < 0:
        raise ValueError("__sizeof__() should return >= 0")
    if size > sys.maxsize:
        raise OverflowError("Python int too large to convert to C ssize_t")
    return size


def announce(event: str, args: tuple[Any, ...]) -> None:
    for hook in _audit_hooks:
        hook(event, args)


def add_audit_hook(hook: Callable[[str, tuple[Any, ...]], object]) -> None:
    try:
        announce("sys.addaudithook", ())
    except Exception:
        return
    _audit_hooks.append(hook)
