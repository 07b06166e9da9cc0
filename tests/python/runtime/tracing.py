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
