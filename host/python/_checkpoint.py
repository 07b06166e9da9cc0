"""Notes the state of every object, and later puts it back where it is, so that compiled code for it stays good."""

import gc
import sys
from operator import is_
from types import MemberDescriptorType

# The native part of this module.
from _checkpoint import _attributes_of, _struct_of  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # How to read a kind of state, as a list of objects that are compared by identity, and how to write that back.
    type Aspect = tuple[Callable[[Any], list[Any]], Callable[[Any, list[Any]], object] | None]

_HEAP_TYPE = 1 << 9
_IMMUTABLE_TYPE = 1 << 8
_MAX_PASSES = 10
_UNSET = object()
_FUNCTION_FIELDS = ("__code__", "__defaults__", "__kwdefaults__", "__doc__", "__name__", "__qualname__", "__module__")
_EXCEPTION_FIELDS = ("args", "__traceback__", "__context__", "__cause__", "__suppress_context__")
_DECIMAL_FIELDS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")

# Native types whose struct changes only in caches, or in what a script cannot tell from one run to another.
_STATELESS = frozenset(
    """builtin_function_or_method bytes classmethod code date datetime Decimal frame frozenset int KeyedRef method
    module object Pattern ReferenceType staticmethod str Struct time timedelta timezone tuple _abc_data
    member_descriptor getset_descriptor method_descriptor wrapper_descriptor classmethod_descriptor ProxyType
    CallableProxyType ContextVar Scanner Encoder""".split()
)


class _Value:
    """State that is compared by equality."""

    def __init__(self, value: object) -> None:
        self.value = value


def _same(first: list[Any], second: list[Any]) -> bool:
    def alike(a: Any, b: Any) -> bool:
        return a is b or (type(a) is _Value is type(b) and a.value == b.value)

    return len(first) == len(second) and any(all(map(test, first, second, strict=True)) for test in (is_, alike))


def _flat(items: Any) -> list[Any]:
    return [each for item in items for each in item]


def _pairs(flat: list[Any]) -> Any:
    return zip(flat[::2], flat[1::2])


def _write_items(
    now: list[Any], old: list[Any], store: Callable[[Any, Any], object], remove: Callable[[Any], object]
) -> None:
    """It touches as little as it can, since compiled code is dropped when a value that it counts on is assigned."""
    kept = 0
    for key, value in _pairs(now):
        if kept < len(old) and key is old[kept]:
            if value is not old[kept + 1]:
                store(key, old[kept + 1])
            kept += 2
        else:
            remove(key)
    for key, value in _pairs(old[kept:]):
        store(key, value)


def _mapping(base: Any) -> Aspect:
    def read(self: Any) -> list[Any]:
        return _flat(base.items(self))

    def write(self: Any, old: list[Any]) -> None:
        _write_items(read(self), old, base.__setitem__.__get__(self), base.__delitem__.__get__(self))

    return read, write


def _collection(base: Any, add_all: str, by_value: bool = False) -> Aspect:
    def read(self: Any) -> list[Any]:
        return [_Value(bytes(memoryview(self)))] if by_value else list(base.__iter__(self))

    def write(self: Any, old: list[Any]) -> None:
        base.clear(self)
        getattr(base, add_all)(self, old[0].value if by_value else old)

    return read, write


def _fields(descriptors: list[Any]) -> Aspect:
    def value_of(descriptor: Any, self: Any) -> object:
        try:
            value = descriptor.__get__(self)
        except AttributeError, ValueError:
            return _UNSET
        # A native field may be boxed afresh each time that it is read.
        return _Value(value) if type(value) in (int, str) else value

    def write(self: Any, old: list[Any]) -> None:
        for descriptor, value in zip(descriptors, old):
            if _same([value_of(descriptor, self)], [value]):
                continue
            if value is _UNSET:
                descriptor.__delete__(self)
            else:
                descriptor.__set__(self, value.value if type(value) is _Value else value)

    return (lambda self: [value_of(each, self) for each in descriptors]), write


def _named(base: type, names: tuple[str, ...]) -> Aspect:
    return _fields([vars(base)[name] for name in names])


def _state(get: Callable[[Any], object], put: Callable[[Any, Any], object] | None) -> Aspect:
    return (lambda self: [_Value(get(self))]), put and (lambda self, old: put(self, old[0].value))


def _read_attributes(self: Any) -> list[Any]:
    return _flat(_attributes_of(self).items())


def _write_attributes(self: Any, old: list[Any]) -> None:
    now = _read_attributes(self)
    is_plain = _native_base(type(self)) is object and not any(hasattr(type(self), name) for name in old[::2] + now[::2])
    if is_plain:
        _write_items(now, old, object.__setattr__.__get__(self), object.__delattr__.__get__(self))
    else:
        _write_items(now, old, vars(self).__setitem__, vars(self).__delitem__)


def _read_class(cls: type) -> list[Any]:
    # The interpreter adds these when it is first asked for them.
    return _flat(item for item in type.__dict__["__dict__"].__get__(cls).items() if item[0] != "__annotations_cache__")


def _write_class(cls: type, old: list[Any]) -> None:
    now, before = dict(_pairs(_read_class(cls))), dict(_pairs(old))
    for name in now.keys() - before.keys():
        type.__delattr__(cls, name)
    for name, value in before.items():
        if now.get(name, _UNSET) is not value:
            type.__setattr__(cls, name, value)


def _write_flags(context: Any, old: Any) -> None:
    context.flags, context.traps = old


def _read_cache(cache: Any) -> list[Any]:
    return [_Value(cache.cache_info())]


def _empty_cache(cache: Any, old: list[Any]) -> None:
    cache.cache_clear()
    old[:] = _read_cache(cache)


def _write_random(self: Any, old: Any) -> None:
    sys.modules["_random"].Random.setstate(self, old)


def _write_stream(base: Any) -> Callable[[Any, Any], None]:
    def write(self: Any, old: Any) -> None:
        base.__setstate__(self, (*old, None))

    return write


def _native_base(cls: type) -> Any:
    while cls.__flags__ & _HEAP_TYPE and cls.__base__:
        cls = cls.__base__
    return cls


def _counter(write_struct: Callable[[int, bytes], object]) -> Aspect:
    """Nothing in Python sets an `itertools.count`. Its bytes are safe to copy while they hold only tagged integers."""

    def write(self: Any, old: bytes) -> None:
        if all(byte & 1 for byte in old[::8] + _struct_of(self)[::8]):
            write_struct(id(self), old)

    return _state(_struct_of, write)


def _native_aspects(base: Any, write_struct: Callable[[int, bytes], object]) -> list[Aspect]:
    match base.__name__:
        case "dict" | "OrderedDict" | "defaultdict":
            return [_mapping(base)]
        case "list" | "deque":
            return [_collection(base, "extend")]
        case "set":
            # Its order may differ once it has been filled again.
            return [(lambda self: sorted(set.__iter__(self), key=id), _collection(set, "update")[1])]
        case "bytearray":
            return [_collection(base, "extend", by_value=True)]
        case "array":
            return [_collection(base, "frombytes", by_value=True)]
        case "cell":
            return [_named(base, ("cell_contents",))]
        case "function":
            return [_named(base, _FUNCTION_FIELDS)]
        case "type":
            return [(_read_class, _write_class)]
        case "Random":
            return [_state(base.getstate, _write_random)]
        case "lock" | "RLock":
            return [_state(base.locked, None)]
        case "count":
            return [_counter(write_struct)]
        case "StringIO" | "BytesIO":
            return [_state(lambda self: self.closed or base.__getstate__(self)[:-1], _write_stream(base))]
        case "_lru_cache_wrapper":
            # One that has been used ends up empty, which a cache may always be.
            return [(_read_cache, _empty_cache)]
        case "Context" if hasattr(base, "prec"):
            flags = _state(lambda self: (dict(self.flags), dict(self.traps)), _write_flags)
            return [_named(base, _DECIMAL_FIELDS), flags]
        case "generator" | "coroutine" | "async_generator":
            return [_state(lambda self: list(map(id, gc.get_referents(self))), None), _state(_position_of, None)]
    if issubclass(base, BaseException):
        return [_named(BaseException, _EXCEPTION_FIELDS)]
    return [] if base.__name__ in _STATELESS else [_state(_struct_of, None)]


def _position_of(generator: Any) -> object:
    frame = next(getattr(generator, name) for name in dir(generator) if name.endswith("_frame"))
    return frame and (frame.f_lasti, list(map(id, frame.f_locals.values())))


def _aspects_of(sample: object, write_struct: Callable[[int, bytes], object]) -> list[Aspect]:
    cls = type(sample)
    aspects = _native_aspects(_native_base(cls), write_struct)
    classes = [each for each in cls.__mro__ if each.__flags__ & _HEAP_TYPE]
    slots = [value for each in classes for value in vars(each).values() if type(value) is MemberDescriptorType]
    if slots:
        aspects.append(_fields(slots))
    if _attributes_of(sample) is not None:
        aspects.append((_read_attributes, _write_attributes))
    return aspects


def all_objects() -> list[Any]:
    gc.collect()
    found = {id(each): each for each in gc.get_objects()}
    fresh = list(found.values())
    while fresh:
        referents = {id(each): each for each in gc.get_referents(*fresh) if id(each) not in found}
        found.update(referents)
        fresh = list(referents.values())
    return list(found.values())


class Checkpoint:
    def __init__(self, ignored: list[object], write_struct: Callable[[int, bytes], object]) -> None:
        """It keeps every object alive, so an identity means the same later."""
        objects = self._objects = all_objects()
        skipped = set(map(id, [self, ignored, *ignored]))
        by_type: dict[int, list[Aspect]] = {}
        self._entries = []
        for each in objects:
            if id(each) in skipped or (isinstance(each, type) and each.__flags__ & _IMMUTABLE_TYPE):
                continue
            if id(type(each)) not in by_type:
                by_type[id(type(each))] = _aspects_of(each, write_struct)
            self._entries += [(each, aspect, aspect[0](each)) for aspect in by_type[id(type(each))]]

    def restore(self) -> list[object]:
        """Return the objects that have changed for good."""
        # What dies may have a finaliser, which may change more.
        for _ in range(_MAX_PASSES):
            gc.collect()
            changed = [entry for entry in self._entries if not _same(entry[1][0](entry[0]), entry[2])]
            if not any(write for _, (_, write), _ in changed):
                break
            for each, (_, write), old in changed:
                if write:
                    write(each, old)
        return [each for each, _, _ in changed]
