import io
import pdb
import sys

monitoring = sys.monitoring
events = monitoring.events
TOOL = 3


def numbers():
    yield 1
    return 2


def fail():
    raise KeyError


def work():
    total = 0
    for number in numbers():
        total += number
    try:
        fail()
    except KeyError:
        total += len("ab")
    return total


def watch(*names, local=None, answer=None):
    seen = []
    monitoring.use_tool_id(TOOL, "test")
    wanted = 0
    for name in names:

        def callback(code, place, *details, name=name):
            if code.co_name != "watch":
                line = [place - code.co_firstlineno] if name == "LINE" else []
                shown = [getattr(each, "__name__", repr(each)) for each in details if each is not monitoring.MISSING]
                seen.append(" ".join(map(str, [name, code.co_name, *line, *shown])))
            return answer

        monitoring.register_callback(TOOL, getattr(events, name), callback)
        wanted |= getattr(events, name)
    if local:
        monitoring.set_local_events(TOOL, local.__code__, wanted)
    else:
        monitoring.set_events(TOOL, wanted)
    work()
    monitoring.free_tool_id(TOOL)
    print(*seen, sep="\n", end="\n\n")


watch("PY_START", "PY_RESUME", "PY_YIELD", "PY_RETURN", "PY_UNWIND")
watch("LINE", local=work)
watch("LINE", local=work, answer=monitoring.DISABLE)
watch("CALL", "C_RETURN", "C_RAISE")

for wrong in (lambda: monitoring.set_events(TOOL, events.LINE), lambda: monitoring.get_tool(6)):
    try:
        wrong()
    except ValueError as error:
        print(error)


def debugged(debugger):
    value = 1
    debugger.set_trace()
    value += 1
    for number in range(2):
        value += number
    work()
    return value


output = io.StringIO()
commands = io.StringIO("n\nn\np value\nn\nn\nn\nb fail\nc\nup\np total\ncl 1\nr\nr\nc\n")
print(debugged(pdb.Pdb(stdin=commands, stdout=output, nosigint=True, readrc=False, backend="monitoring")))
print(output.getvalue().replace(__file__, "FILE"))
