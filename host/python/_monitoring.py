"""`sys.monitoring`. The core reports each event that any tool wants to `_deliver`, which hands it out."""

import _types
import sys

import _runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_EVENT_NAMES = (
    *("PY_START", "PY_RESUME", "PY_RETURN", "PY_YIELD", "CALL", "LINE", "INSTRUCTION", "JUMP", "BRANCH_LEFT"),
    *("BRANCH_RIGHT", "STOP_ITERATION", "RAISE", "EXCEPTION_HANDLED", "PY_UNWIND", "PY_THROW", "RERAISE"),
    *("C_RETURN", "C_RAISE", "BRANCH"),
)
_TOOL_COUNT = 6

DEBUGGER_ID, COVERAGE_ID, PROFILER_ID, OPTIMIZER_ID = 0, 1, 2, 5
DISABLE, MISSING = object(), object()
events = _types.SimpleNamespace(**{name: 1 << number for number, name in enumerate(_EVENT_NAMES)}, NO_EVENTS=0)

_LOCAL = events.RAISE - 1
_NATIVE_ENDS = events.C_RETURN | events.C_RAISE
_BRANCHES = events.BRANCH_LEFT | events.BRANCH_RIGHT
_WITHOUT_ARGUMENT = events.PY_START | events.PY_RESUME | events.INSTRUCTION


class _Tool:
    def __init__(self) -> None:
        self.callbacks: dict[int, Any] = {}
        self.events = 0
        # By the code's identity, since equal code objects are monitored apart. The entry keeps the code alive.
        self.local_events: dict[int, tuple[CodeType, int]] = {}
        self.all_local_events = 0
        self.disabled: dict[tuple[int, int, int], CodeType] = {}


_names: dict[int, str] = {}
_tools: dict[int, _Tool] = {}
_NO_LOCAL_EVENTS = (None, 0)


def _deliver(code: CodeType, event: int, offset: int, argument: Any) -> None:
    arguments: tuple[Any, ...]
    if event == events.LINE:
        arguments = (argument,)
    elif event & (events.CALL | _NATIVE_ENDS):
        arguments = (offset, *argument, MISSING)[:3]
    else:
        arguments = (offset,) if event & _WITHOUT_ARGUMENT else (offset, argument)
    # The end of a native call comes and goes with its start.
    switch = events.CALL if event & _NATIVE_ENDS else event
    place = (id(code), switch, offset)
    for _, tool in sorted(_tools.items(), reverse=True):
        wanted = tool.events | tool.local_events.get(id(code), _NO_LOCAL_EVENTS)[1]
        callback = tool.callbacks.get(event)
        if callback is None or not wanted & switch or place in tool.disabled:
            continue
        if callback(code, *arguments) is not DISABLE:
            continue
        if not event & _LOCAL:
            del tool.callbacks[event]
            raise ValueError(f"Cannot disable {_EVENT_NAMES[event.bit_length() - 1]} events. Callback removed.")
        tool.disabled[place] = code


def _update() -> None:
    wanted = 0
    for tool in _tools.values():
        wanted |= tool.events | tool.all_local_events
    _runtime.set_monitor(_deliver, wanted | _NATIVE_ENDS if wanted & events.CALL else wanted)


def _checked(tool_id: int) -> int:
    if not 0 <= tool_id < _TOOL_COUNT:
        raise ValueError(f"invalid tool {tool_id} (must be between 0 and {_TOOL_COUNT - 1})")
    return tool_id


def _tool(tool_id: int) -> _Tool:
    return _tools.get(_checked(tool_id)) or _tools.setdefault(tool_id, _Tool())


def _tool_in_use(tool_id: int) -> _Tool:
    if tool_id not in _names:
        raise ValueError(f"tool {tool_id} is not in use")
    return _tool(tool_id)


def _simplified(event_set: int) -> int:
    if event_set & _NATIVE_ENDS and ~event_set & (_NATIVE_ENDS | events.CALL):
        raise ValueError("cannot set C_RETURN or C_RAISE events independently")
    return event_set & ~(_NATIVE_ENDS | events.BRANCH) | (_BRANCHES if event_set & events.BRANCH else 0)


def _code_key(code: CodeType) -> int:
    if type(code) is not type(_code_key.__code__):
        raise TypeError("code must be a code object")
    return id(code)


def use_tool_id(tool_id: int, name: str, /) -> None:
    _checked(tool_id)
    if not isinstance(name, str):
        raise ValueError("tool name must be a str")
    if tool_id in _names:
        raise ValueError(f"tool {tool_id} is already in use")
    _names[tool_id] = name


def get_tool(tool_id: int, /) -> str | None:
    return _names.get(_checked(tool_id))


def clear_tool_id(tool_id: int, /) -> None:
    if _checked(tool_id) in _names:
        _tools.pop(tool_id, None)
        _update()


def free_tool_id(tool_id: int, /) -> None:
    clear_tool_id(tool_id)
    _names.pop(tool_id, None)


def register_callback(tool_id: int, event: int, func: object, /) -> object:
    callbacks = _tool(tool_id).callbacks
    if event.bit_count() != 1:
        raise ValueError("The callback can only be set for one event at a time")
    if event >> len(_EVENT_NAMES):
        raise ValueError(f"invalid event {event}")
    sys.audit("sys.monitoring.register_callback", func)
    if event == events.BRANCH:
        event, callbacks[events.BRANCH_RIGHT] = events.BRANCH_LEFT, func
    previous = callbacks.get(event)
    callbacks[event] = func
    return previous


def get_events(tool_id: int, /) -> int:
    return _tool(tool_id).events


def set_events(tool_id: int, event_set: int, /) -> None:
    _checked(tool_id)
    if event_set >> len(_EVENT_NAMES):
        raise ValueError(f"invalid event set {event_set:#x}")
    _tool_in_use(tool_id).events = _simplified(event_set)
    _update()


def get_local_events(tool_id: int, code: CodeType, /) -> int:
    return _tool(tool_id).local_events.get(_code_key(code), _NO_LOCAL_EVENTS)[1]


def set_local_events(tool_id: int, code: CodeType, event_set: int, /) -> None:
    key = _code_key(code)
    _checked(tool_id)
    event_set = _simplified(event_set)
    if event_set & ~_LOCAL:
        raise ValueError(f"invalid local event set {event_set:#x}")
    tool = _tool_in_use(tool_id)
    if event_set:
        tool.local_events[key] = (code, event_set)
    else:
        tool.local_events.pop(key, None)
    tool.all_local_events = tool.all_local_events | event_set if tool.local_events else 0
    _update()


def restart_events() -> None:
    for tool in _tools.values():
        tool.disabled.clear()
