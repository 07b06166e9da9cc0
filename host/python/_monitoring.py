"""The tools and callbacks of `sys.monitoring`. Krait delivers no events, so turning one on is an error."""

import _types
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

_EVENT_NAMES = (
    *("PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT"),
    *("BRANCH_RIGHT", "STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE"),
    *("C_RETURN", "C_RAISE", "BRANCH"),
)
_TOOL_COUNT = 6

DEBUGGER_ID, COVERAGE_ID, PROFILER_ID, OPTIMIZER_ID = 0, 1, 2, 5
DISABLE, MISSING = object(), object()
events = _types.SimpleNamespace(**{name: 1 << number for number, name in enumerate(_EVENT_NAMES)}, NO_EVENTS=0)

_names: dict[int, str] = {}
_callbacks: list[dict[int, object]] = [{} for _ in range(_TOOL_COUNT)]


def _checked(tool_id: int) -> int:
    if not 0 <= tool_id < _TOOL_COUNT:
        raise ValueError(f"invalid tool {tool_id} (must be between 0 and {_TOOL_COUNT - 1})")
    return tool_id


def use_tool_id(tool_id: int, name: str, /) -> None:
    if _checked(tool_id) in _names:
        raise ValueError(f"tool {tool_id} is already in use")
    if not isinstance(name, str):
        raise ValueError("tool name must be a str")
    _names[tool_id] = name


def get_tool(tool_id: int, /) -> str | None:
    return _names.get(_checked(tool_id))


def clear_tool_id(tool_id: int, /) -> None:
    _callbacks[_checked(tool_id)].clear()


def free_tool_id(tool_id: int, /) -> None:
    clear_tool_id(tool_id)
    _names.pop(tool_id, None)


def register_callback(tool_id: int, event: int, func: object, /) -> object:
    callbacks = _callbacks[_checked(tool_id)]
    if event.bit_count() != 1:
        raise ValueError("The callback can only be set for one event at a time")
    if event >> len(_EVENT_NAMES):
        raise ValueError(f"invalid event {event}")
    sys.audit("sys.monitoring.register_callback", func)
    previous = callbacks.get(event)
    callbacks[event] = func
    return previous


def get_events(tool_id: int, /) -> int:
    _checked(tool_id)
    return 0


def set_events(tool_id: int, event_set: int, /) -> None:
    if _checked(tool_id) not in _names:
        raise ValueError(f"tool {tool_id} is not in use")
    if event_set:
        raise NotImplementedError("sys.monitoring delivers no events in Krait; use sys.settrace or sys.setprofile")


def get_local_events(tool_id: int, code: CodeType, /) -> int:
    return get_events(tool_id)


def set_local_events(tool_id: int, code: CodeType, event_set: int, /) -> None:
    set_events(tool_id, event_set)


def restart_events() -> None:
    """No event is ever delivered, so none has been disabled."""
