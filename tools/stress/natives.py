"""Calls natives, found from their modules and types, with operands that are picked by seed. See natives.ts."""

import gc
import posix
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

import comparing
import operands

# These act on the driver itself, or only wait.
SKIPPED = {
    "help",
    "breakpoint",
    "breakpointhook",
    "exit",
    "quit",
    "setrecursionlimit",
    "putenv",
    "settrace",
    "setprofile",
}
MOST_SECONDS = 2
NATIVE_KINDS = ("builtin_function_or_method", "method_descriptor", "classmethod_descriptor", "wrapper_descriptor")
FIELD_KINDS = ("getset_descriptor", "member_descriptor")

scope = vars(operands)
note = posix.putenv
pool: list[str] = []
# Each is the source of a receiver, and the name of its native.
targets: list[tuple[str, str]] = []
# For each target, operands that got past its checks of type.
accepted: dict[tuple[str, str], list[list[str]]] = {}
compiled: dict[str, Any] = {}
kept: dict[str, object] = {}
# Cases that CPython can be given, and their comparing.
answers: list[tuple[str, str]] = []


def make(source: str) -> Any:
    if source not in compiled:
        compiled[source] = compile(source, "<operand>", "eval")
    return eval(compiled[source], scope)


def natives_of(kind: type) -> list[str]:
    names = []
    for base in kind.__mro__[:-1] or kind.__mro__:
        for name, member in vars(base).items():
            if type(member).__name__ in NATIVE_KINDS:
                names.append(name)
            elif type(member).__name__ in FIELD_KINDS:
                names.append(f"={name}")
    return names


def discover(is_large: bool, only: str) -> int:
    warnings.simplefilter("ignore")
    pool[:] = (operands.LARGE if is_large else operands.AWKWARD).strip().replace("\n", "; ").split("; ")
    for source in pool:
        value = make(source)
        if type(value) is not type or value.__module__ != "builtins":
            targets.extend((source, name) for name in natives_of(type(value)))
    for module in sys.builtin_module_names:
        source = f"__import__({module!r})"
        for name, member in vars(make(source)).items():
            is_type = isinstance(member, type) and not member.__flags__ & 1 << 9
            if name not in SKIPPED and (is_type or type(member).__name__ in NATIVE_KINDS):
                # A function has no other receivers to make it likelier.
                targets.extend([(source, name)] * 3)
            if is_type and not is_large and not issubclass(member, BaseException):
                half_built = f"{source}.{name}.__new__({source}.{name})"
                targets.extend((half_built, each) for each in natives_of(member))
    targets[:] = [target for target in targets if only in f"{target[0]}.{target[1]}"]
    random.Random(0).shuffle(targets)
    return len(targets)


def bind(receiver: object, name: str, values: list[object]) -> Callable[[], object]:
    if not name.startswith("="):
        return lambda: getattr(receiver, name)(*values)
    if not values:
        return lambda: getattr(receiver, name[1:])
    return lambda: setattr(receiver, name[1:], values[0]) if len(values) < 3 else delattr(receiver, name[1:])


def answer(case: str) -> str:
    """A case is a receiver, a name and operands, between tabs. Gives its result and then its receiver, or its error."""
    source, name, *sources = case.split("\t")
    try:
        receiver = make(source)
        values = [receiver if each == "self" else make(each) for each in sources]
        operands.in_use[:] = [receiver, *values]
        result = bind(receiver, name, values)()
        outcome = f"{comparing.shown(result)} from {comparing.shown(receiver)}"
        for each in (result, receiver):
            if hasattr(each, "__next__"):
                outcome += f", then {comparing.shown(next(each, None))}"
            if type(each).__name__ != "module":
                repr(each)
    except BaseException as error:
        outcome = comparing.shown_error(error)
    operands.in_use.clear()
    if operands.harmed:
        outcome = comparing.UNCOMPARED
    operands.harmed.clear()
    return outcome


def attempt(case: str) -> bool:
    """Gives whether the operands were of the right types."""
    note("NOTE", case)
    outcome = answer(case)
    if outcome != comparing.UNCOMPARED and comparing.is_compared(case):
        answers.append((case, outcome))
    return outcome != "raises TypeError"


def take_answers() -> list[tuple[str, str]]:
    taken = answers[:]
    answers.clear()
    return taken


def size_of(value: Any) -> object:
    try:
        return value.tell() if hasattr(value, "tell") else len(value)
    except TypeError, OverflowError:
        return None
    except ValueError:
        return object()


def measure(case: str) -> bool:
    """Like `attempt`, with notes around the call alone. Large operands are kept until a call changes their size."""
    source, name, *sources = case.split("\t")
    needed = [source, *(source if each == "self" else each for each in sources)]
    receiver, *values = [kept[each] if each in kept else kept.setdefault(each, make(each)) for each in needed]
    sizes = {each: size_of(kept[each]) for each in needed}
    taken = {each: kept.pop(each) for each in sizes}
    call = bind(receiver, name, values)
    note("NOTE", case)
    try:
        result = call()
    except BaseException as error:
        result = error
    note("NOTE", "")
    kept.update({each: value for each, value in taken.items() if size_of(value) == sizes[each]})
    return not isinstance(result, TypeError)


def explore(seed: int, count: int, is_large: bool) -> None:
    chance = random.Random(seed)
    if is_large:
        gc.disable()
    for index in range(count):
        # Successive seeds go through them all.
        target = targets[(seed * count + index) % len(targets)]
        known = accepted.setdefault(target, [])
        for _ in range(16 if is_large else 8):
            sources = list(chance.choice(known)) if known and chance.random() < 0.8 else []
            if sources and chance.random() < 0.7:
                sources[chance.randrange(len(sources))] = chance.choice(pool)
            else:
                more = chance.choice((1, 1, 2) if sources else (0, 1, 1, 1, 2, 2, 2, 3, 3, 4))
                sources += ["self" if chance.random() < 0.05 else chance.choice(pool) for _ in range(more)]
            if (measure if is_large else attempt)("\t".join((*target, *sources))):
                known.append(sources)
                del known[:-8]


def replay(cases: tuple[str, ...], is_large: bool) -> None:
    for case in cases:
        (measure if is_large else attempt)(case)
