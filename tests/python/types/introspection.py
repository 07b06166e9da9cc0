"""The less common attributes of code, frames, coroutines and properties."""

import sys
import types
import warnings


def choose(flag):
    try:
        if flag:
            return 1
    finally:
        flag = None
    return 2


def plain():
    pass


code = choose.__code__
print(type(code.co_code), type(code.co_linetable), code.co_stacksize >= 0)
print(bool(code.co_exceptiontable), bool(plain.__code__.co_exceptiontable))
print(sorted({line - code.co_firstlineno for line, *_ in code.co_positions() if line} - {0, 1, 4}))
print([len(branch) for branch in code.co_branches()], list(plain.__code__.co_branches()))
with warnings.catch_warnings(record=True, action="always") as caught:
    print(sum(plain.__code__.co_lnotab[1::2]), [warning.category for warning in caught])
print([code._varname_from_oparg(0)], len(code._co_code_adaptive) == len(code.co_code))


def advance():
    frame = sys._getframe()
    before = frame.f_lasti
    print(frame.f_lasti > before, frame.f_trace_opcodes)
    frame.f_trace_opcodes = True
    print(frame.f_trace_opcodes, frame.f_locals.__reversed__())


advance()


@types.coroutine
def pause():
    yield


async def task():
    print(running.cr_running)
    await pause()


running = task()
print(running.cr_code.co_name, running.cr_origin, running.cr_running)
running.send(None)
running.close()
sys.set_coroutine_origin_tracking_depth(1)
running = task()
sys.set_coroutine_origin_tracking_depth(0)
print([name for _, _, name in running.cr_origin])
running.close()


async def stream():
    await pause()
    yield 1


items = stream()
print(items.ag_code.co_name, items.ag_frame.f_code is items.ag_code, items.ag_await, items.ag_suspended)
step = items.asend(None)
step.send(None)
print(items.ag_await.__name__, items.ag_suspended)
for step in step, items.aclose():
    try:
        step.send(None)
    except StopIteration as stop:
        print(stop.value, items.ag_await, items.ag_frame is None)

print(property(len).fget, property().fget)
for text in "", "12", "½", "٣", "a_1", "1a", "\n", "é ":
    print(ascii(text), text.isdecimal(), text.isidentifier(), text.isnumeric(), text.isprintable())

group = ExceptionGroup("several", [ValueError()])
print(group.__module__, group.__weakref__, (int | str).__module__)
