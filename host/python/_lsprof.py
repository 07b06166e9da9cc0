"""The profiler behind `cProfile`. Its clock stands still while it does its own work."""

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class profiler_subentry:
    """The calls of one function from one caller."""

    __slots__ = ("_depth", "callcount", "code", "inlinetime", "reccallcount", "totaltime")

    def __init__(self, code: Any) -> None:
        self.code = code
        self.callcount = self.reccallcount = self._depth = 0
        self.totaltime = self.inlinetime = 0.0

    def _end(self, total: float, inline: float) -> None:
        self._depth -= 1
        self.callcount += 1
        self.inlinetime += inline
        if self._depth:
            self.reccallcount += 1
        else:
            self.totaltime += total


class profiler_entry(profiler_subentry):
    """All the calls of one function."""

    __slots__ = ("_callees",)

    def __init__(self, code: Any) -> None:
        super().__init__(code)
        self._callees: dict[object, profiler_subentry] = {}

    @property
    def calls(self) -> list[profiler_subentry] | None:
        return [callee for callee in self._callees.values() if callee.callcount] or None


def _label(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    if owner is not None and not isinstance(owner, type(sys)):
        method = getattr(type(owner), function.__name__, None)
        if method is not None:
            return repr(method)
    module = getattr(function, "__module__", None)
    return f"<built-in method {f'{module}.' if module else ''}{function.__name__}>"


class Profiler:
    """Counts and times the calls that are made while it is enabled."""

    def __init__(
        self,
        timer: Callable[[], float] | None = None,
        timeunit: float = 0.0,
        subcalls: bool = True,
        builtins: bool = True,
    ) -> None:
        self._timer = timer or time.perf_counter
        self._unit = timeunit if timer and timeunit > 0 else 1.0
        self._has_own_timer = timer is None
        self._subcalls, self._builtins = subcalls, builtins
        self._is_enabled = False
        self._overhead = 0.0
        self._entries: dict[object, profiler_entry] = {}
        # For each call that is under way: its two entries, when it began, and the time in its callees.
        self._stack: list[list[Any]] = []

    def _enter(self, key: object, code: object, now: float) -> None:
        entry = self._entries.get(key) or self._entries.setdefault(key, profiler_entry(code))
        entry._depth += 1
        link = None
        if self._subcalls and self._stack:
            callees = self._stack[-1][0]._callees
            link = callees.get(key) or callees.setdefault(key, profiler_subentry(entry.code))
            link._depth += 1
        self._stack.append([entry, link, now, 0.0])

    def _leave(self, now: float) -> None:
        entry, link, began, inside = self._stack.pop()
        total = (now - began) * self._unit
        if self._stack:
            self._stack[-1][3] += total
        entry._end(total, total - inside)
        if link:
            link._end(total, total - inside)

    def _on_event(self, frame: Any, event: str, function: Any) -> None:
        if not self._builtins and event.startswith("c_"):
            return
        arrived = self._timer()
        now = arrived - self._overhead
        if event == "call":
            self._enter(id(frame.f_code), frame.f_code, now)
        elif event == "c_call":
            self._enter(label := _label(function), label, now)
        elif self._stack:
            self._leave(now)
        if self._has_own_timer:
            self._overhead += self._timer() - arrived

    def enable(self, subcalls: bool | None = None, builtins: bool | None = None) -> None:
        """Start to collect."""
        if not self._is_enabled:
            if sys.monitoring.get_tool(sys.monitoring.PROFILER_ID) is not None:
                raise ValueError("Another profiling tool is already active")
            sys.monitoring.use_tool_id(sys.monitoring.PROFILER_ID, "cProfile")
            self._displaced = sys.getprofile()
        self._subcalls = self._subcalls if subcalls is None else subcalls
        self._builtins = self._builtins if builtins is None else builtins
        self._is_enabled = True
        sys.setprofile(self._on_event)

    def disable(self) -> None:
        """Stop collecting."""
        if not self._is_enabled:
            return
        sys.setprofile(self._displaced)
        self._is_enabled = False
        sys.monitoring.free_tool_id(sys.monitoring.PROFILER_ID)
        while self._stack:
            self._leave(self._timer() - self._overhead)

    def clear(self) -> None:
        """Forget what has been collected."""
        self._entries.clear()
        self._stack.clear()

    def getstats(self) -> list[profiler_entry]:
        """Return an entry for each function that was called."""
        return [entry for entry in self._entries.values() if entry.callcount]
