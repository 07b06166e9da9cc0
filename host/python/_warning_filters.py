"""Deciding what becomes of a warning. `warnings` is imported only to show one, and its settings win once it is."""

import _contextvars
import _thread
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

filters: list[Any] = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
_defaultaction = "default"
_onceregistry: dict[object, object] = {}
_warnings_context: _contextvars.ContextVar[Any] = _contextvars.ContextVar("_warnings_context")

_lock = _thread.RLock()
_acquire_lock, _release_lock = _lock.acquire, _lock.release
_version = 0
# The last value seen of each setting, which stands in if `warnings` loses it.
_settings: dict[str, Any] = {"filters": filters, "defaultaction": _defaultaction, "onceregistry": _onceregistry}
_MISSING: Any = object()


def _filters_mutated_lock_held() -> None:
    global _version
    _version += 1


def _setting(name: str, kind: type) -> Any:
    value = getattr(sys.modules.get("warnings"), name, _settings[name])
    if not isinstance(value, kind):
        raise TypeError(f"_warnings.{name} must be a {kind.__name__}, not '{type(value).__name__}'")
    _settings[name] = value
    return value


def _matches(pattern: Any, text: object) -> object:
    return pattern is None or (pattern == text if type(pattern) is str else pattern.match(text))


def _find_action(category: type, text: object, module: object, line: int) -> tuple[str, object]:
    context = _warnings_context.get(None)
    for index, item in enumerate(_setting("filters", list) if context is None else context._filters):
        if not isinstance(item, tuple) or len(item) != 5:
            raise ValueError(f"warnings.filters item {index} isn't a 5-tuple")
        action, text_pattern, base, module_pattern, wanted_line = item
        if not isinstance(action, str):
            raise TypeError(f"action must be a string, not '{type(action).__name__}'")
        if _matches(text_pattern, text) and _matches(module_pattern, module):
            if issubclass(category, base) and wanted_line in (0, line):
                return action, item
    return _setting("defaultaction", str), None


def _was_issued(registry: dict[object, object], key: object) -> object:
    if registry.get("version") != _version:
        registry.clear()
        registry["version"] = _version
    return registry.get(key)


def _is_first(registry: dict[object, object], key: object) -> bool:
    if _was_issued(registry, key):
        return False
    registry[key] = True
    return True


def _is_shown(message: Warning, text: object, category: type, line: int, module: object, registry: Any) -> bool:
    key = (text, category, line)
    if registry is not None and _was_issued(registry, key):
        return False
    action, item = _find_action(category, text, module, line)
    if action == "ignore":
        return False
    if action == "error":
        raise message
    if action in ("always", "all"):
        return True
    if action not in ("default", "module", "once"):
        raise RuntimeError(f"Unrecognized action ({action!r}) in warnings.filters:\n {item!r}")
    if registry is not None:
        registry[key] = True
    if action == "once":
        return _is_first(_setting("onceregistry", dict) if registry is None else registry, (text, category))
    return action == "default" or registry is None or _is_first(registry, (text, category, 0))


def _show_plainly(filename: str, line: int, text: object, category: type, source_line: object) -> None:
    import linecache

    if sys.stderr is not None:
        sys.stderr.write(f"{filename}:{line}: {category.__name__}: {text}\n")
        if quoted := str(source_line or linecache.getline(filename, line)).strip():
            sys.stderr.write(f"  {quoted}\n")


def _issue(
    message: Any,
    category: Any,
    filename: str,
    line: int,
    module: object,
    registry: object,
    source: object,
    source_line: object = None,
) -> None:
    # A module's name is None only while the interpreter shuts down.
    if module is None:
        return
    if registry is not None and not isinstance(registry, dict):
        raise TypeError("'registry' must be a dict or None")
    if isinstance(message, Warning):
        text, category = str(message), type(message)
    else:
        text, message = message, category(message)
    with _lock:
        if not _is_shown(message, text, category, line, module, registry):
            return
    try:
        warnings = sys.modules.get("warnings") or __import__("warnings")
    except ImportError:
        warnings = None
    if warnings is not None and hasattr(warnings, "_showwarnmsg"):
        warnings._showwarnmsg(warnings.WarningMessage(message, category, filename, line, None, None, source))
    else:
        _show_plainly(filename, line, text, category, source_line)


def _find_culprit(level: int, skipped: tuple[str, ...]) -> FrameType | None:
    try:
        frame: FrameType | None = sys._getframe()
    except ValueError:
        return None
    while frame is not None and level > 1:
        frame = frame.f_back
        if frame is None or not frame.f_code.co_filename.startswith(skipped):
            level -= 1
    return frame


def _warn(message: object, category: Any, level: int, source: object, skipped: tuple[str, ...]) -> None:
    if isinstance(message, Warning):
        category = type(message)
    elif category is None:
        category = UserWarning
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
    for prefix in skipped:
        if not isinstance(prefix, str):
            raise TypeError(f"Found non-str '{type(prefix).__name__}' in skip_file_prefixes.")
    frame = _find_culprit(max(level, 2) if skipped else level, skipped)
    names, filename, line = (
        (frame.f_globals, frame.f_code.co_filename, frame.f_lineno or 0) if frame else (vars(sys), "<sys>", 0)
    )
    module = names.get("__name__", _MISSING)
    if module is not None and not isinstance(module, str):
        module = "<string>"
    _issue(message, category, filename, line, module, names.setdefault("__warningregistry__", {}), source)


def _find_source_line(names: object, line: int) -> object:
    if not isinstance(names, dict):
        raise TypeError(f"module_globals must be a dict, not '{type(names).__name__}'")
    loader = __import__("_frozen_importlib_external")._bless_my_loader(names)
    if "__name__" not in names or not hasattr(loader, "get_source"):
        return None
    source = loader.get_source(names["__name__"])
    return None if source is None else str.splitlines(source)[line - 1]


def _warn_explicit(message: object, category: object, place: tuple[Any, ...], names: object, source: object) -> None:
    filename, line, module, registry = place
    source_line = None if names is None else _find_source_line(names, line)
    if module is ...:
        module = filename.removesuffix(".py") if filename else "<unknown>"
    _issue(message, category, filename, line, module, registry, source, source_line)


def _warn_unawaited(coroutine: Any) -> None:
    """`warnings` can say where the coroutine was made. If it cannot be used, the plain warning is still issued."""
    is_issued = False
    try:
        if explain := getattr(__import__("warnings"), "_warn_unawaited_coroutine", None):
            explain(coroutine)
            is_issued = True
    except RuntimeWarning:
        is_issued = True
        raise
    finally:
        if not is_issued:
            _warn(f"coroutine '{coroutine.__qualname__}' was never awaited", RuntimeWarning, 1, coroutine, ())
