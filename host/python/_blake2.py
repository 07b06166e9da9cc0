"""The BLAKE2 hashes, with keys, salts and the parameters for trees."""

from _operator import index as _index

import _hashes
import _natives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

_GIL_MINSIZE = _hashes.GIL_MINSIZE
_EMPTY, _ZERO, _ONE = b"", 0, 1


def _byte(value: int, name: str, low: int, high: int, unit: str = "") -> int:
    number = _natives.to_int(value)
    if not low <= number <= high:
        raise ValueError(f"{name} must be between {low} and {high}{unit}")
    return number


def _unsigned(value: int, name: str, size: int) -> bytes:
    number = _index(value)
    if number < 0:
        raise ValueError("Cannot convert negative int")
    if number >> 8 * size:
        raise OverflowError(f"{name} is too large")
    return number.to_bytes(size, "little")


def _bounded(value: Any, name: str, size: int) -> bytes:
    data = _natives.to_bytes(value)
    if len(data) > size:
        raise ValueError(f"maximum {name} length is {size} bytes")
    return data


def _define(name: str) -> Any:
    size, block_size = _hashes.SIZES[name]
    salt_size = size // 4

    def __new__(cls: type, data: Any = _hashes.ABSENT, **options: Any) -> Any:
        if options or data is _hashes.ABSENT:
            return with_options(cls, data, **options)
        return _hashes.start_hash(cls, name, data)

    def with_options(
        cls: type,
        data: Any = _hashes.ABSENT,
        *,
        digest_size: int = size,
        key: Any = _EMPTY,
        salt: Any = _EMPTY,
        person: Any = _EMPTY,
        fanout: int = 1,
        depth: int = 1,
        leaf_size: int = 0,
        node_offset: int = 0,
        node_depth: int = 0,
        inner_size: int = 0,
        last_node: bool = False,
        usedforsecurity: bool = True,
        string: Any = _hashes.ABSENT,
    ) -> Any:
        if (
            digest_size is size
            and key is salt is person is _EMPTY
            and fanout is depth is _ONE
            and leaf_size is node_offset is node_depth is inner_size is _ZERO
            and last_node is False
        ):
            return _hashes.new_hash(cls, name, data, string)
        key = _bounded(key, "key", size)
        digest_size = _byte(
            digest_size, f"digest_size for {name.capitalize()}", 1, size, f" bytes, here it is {digest_size}"
        )
        fields = (
            bytes((digest_size, len(key), _byte(fanout, "fanout", 0, 255), _byte(depth, "depth", 1, 255)))
            + _unsigned(leaf_size, "leaf_size", 4)
            + _unsigned(node_offset, "node_offset", 8 if name == "blake2b" else 6)
            + bytes((_byte(node_depth, "node_depth", 0, 255), _byte(inner_size, "inner_size", 0, size)))
        )
        parameters = (
            fields.ljust(size // 2, b"\0")
            + _bounded(salt, "salt", salt_size).ljust(salt_size, b"\0")
            + _bounded(person, "person", salt_size).ljust(salt_size, b"\0")
        )
        self = _hashes.start_hash(cls, name)
        _hashes.set_parameters(self, parameters, last_node)
        if key:
            self.update(key.ljust(block_size, b"\0"))
        if (data := _hashes.either(data, string)) is not _hashes.ABSENT:
            self.update(data)
        return self

    __new__.__wrapped__ = with_options  # type: ignore[attr-defined]
    with_options.__qualname__ = name
    limits = {"SALT_SIZE": salt_size, "PERSON_SIZE": salt_size, "MAX_KEY_SIZE": size, "MAX_DIGEST_SIZE": size}
    globals().update({f"{name.upper()}_{limit}": value for limit, value in limits.items()})
    return _hashes.hash_type("_blake2", name, _hashes.Hash, __new__=__new__, **limits)


blake2b, blake2s = _define("blake2b"), _define("blake2s")
