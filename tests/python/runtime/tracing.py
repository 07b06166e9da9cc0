import sys


def record(frame, event, argument):
    shown = argument[0].__name__ if event == "exception" else getattr(argument, "__name__", argument)
    events.append(f"{frame.f_code.co_name}:{frame.f_lineno - frame.f_code.co_firstlineno} {event} {shown}")
    return record


def pairs():
    yield 1
    yield 2


def failing():
    raise KeyError


def work():
    total = 0
    for number in range(2):
        total += number
    try:
        failing()
    except KeyError:
        total += len("ab")
    return total + sum(pairs())


for install in sys.settrace, sys.setprofile:
    events = []
    install(record)
    work()
    install(None)
    print(*(event for event in events if "<module>" not in event), sep="\n")
print(sys.gettrace(), sys.getprofile())


def change_local(frame, event, argument):
    if event == "line" and "value" in frame.f_locals:
        frame.f_locals["value"] = "changed"
    return change_local


def subject():
    value = "original"
    return value


sys.settrace(change_local)
result = subject()
sys.settrace(None)
print(result)


class Quiet:
    def __enter__(self):
        pass

    def __exit__(self, *details):
        pass


def delegating():
    yield from pairs()


def loops():
    for key, value in dict.fromkeys(range(40)).items():
        with Quiet():
            if key == 1:
                break
    for _ in delegating():
        pass

    @staticmethod
    def decorated():
        pass


def branching():
    class Either:
        if len("a"):
            chosen = 1
        else:
            chosen = 2


def check_offset(frame, event, argument):
    lines = [line for start, end, line in frame.f_code.co_lines() if start <= frame.f_lasti < end]
    assert lines == [frame.f_lineno]
    record(frame, event, argument)
    return check_offset


for function in loops, branching:
    events = []
    sys.settrace(check_offset)
    function()
    sys.settrace(None)
    print(*events, sep="\n")


def repeating():
    for _ in "ab": pass  # fmt: skip  # noqa: E701
    max(1, 2, key=lambda _: 0)
    next(pairs())


for install in sys.settrace, sys.setprofile:
    events = []
    install(record)
    repeating()
    install(None)
    print(*(event for event in events if "<module>" not in event), sep="\n")
