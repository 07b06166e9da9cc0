"""What the hash modules share. The host is not asked for anything until there is a digest to make, or much input."""

from _host import PIECE_SIZE, HostObject, byte_count, run_once
from _natives import builtin, native_type, to_bytes, to_int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

# The sizes of the digest and of a block.
SIZES = {
    "md5": (16, 64),
    "sha1": (20, 64),
    "sha224": (28, 64),
    "sha256": (32, 64),
    "sha384": (48, 128),
    "sha512": (64, 128),
    "sha512_224": (28, 128),
    "sha512_256": (32, 128),
    "sha3_224": (28, 144),
    "sha3_256": (32, 136),
    "sha3_384": (48, 104),
    "sha3_512": (64, 72),
    "shake_128": (0, 168),
    "shake_256": (0, 136),
    "blake2b": (64, 128),
    "blake2s": (32, 64),
}
# Callers of CPython's modules read this, though no lock is released here.
GIL_MINSIZE = 2048
ABSENT: Any = object()

_MOST_HELD_BACK = 2048
_INNER_PAD, _OUTER_PAD = (bytes(map(pad.__xor__, range(256))) for pad in (0x36, 0x5C))


class Hash:
    __slots__ = ("_pending", "_recipe", "_state")
    _pending: bytes
    _recipe: tuple[Any, ...]
    _state: Any

    name = property(lambda self: self._recipe[1])
    digest_size = property(lambda self: SIZES[self.name][0])
    block_size = property(lambda self: SIZES[self.name][1])

    def update(self, data: Any, /) -> None:
        """Add bytes to what is hashed."""
        if type(data) is not bytes and not hasattr(data, "__buffer__"):
            if isinstance(data, str):
                raise TypeError("Strings must be encoded before hashing")
            raise TypeError("object supporting the buffer API required")
        size = len(data) if type(data) is bytes else byte_count(data)
        if len(self._pending) + size <= _MOST_HELD_BACK:
            self._pending += data if type(data) is bytes else to_bytes(data)
            return
        state = self._state = self._state or HostObject(self._recipe)
        if self._pending:
            pending, self._pending = self._pending, b""
            state.run(pending, 0)
        for start in range(0, size, PIECE_SIZE):
            state.run(data, start)

    def copy(self) -> Self:
        """Return an independent hash in the same state."""
        twin = object.__new__(type(self))
        twin._recipe, twin._pending, twin._state = self._recipe, self._pending, self._state and self._state.copy()
        return twin

    def digest(self) -> bytes:
        """Return the hash of the data so far."""
        if self._state:
            return self._state.run(self._pending, 0, "peek")
        return run_once(self._recipe, self._pending, "digest")

    def hexdigest(self) -> str:
        """Return the hash of the data so far, in hexadecimal."""
        return self.digest().hex()


class ExtendableHash(Hash):
    __slots__ = ()

    def digest(self, length: int) -> bytes:  # type: ignore[override]
        """Return `length` bytes of the hash of the data so far."""
        length = to_int(length, 64)
        if length < 0:
            raise ValueError("negative digest length")
        if length >= 1 << 29:
            raise OverflowError("digest length is too large")
        state = self._state.copy() if self._state else HostObject(self._recipe)
        state.run(self._pending, 0)
        output = bytearray()
        while len(output) < length:
            output += state.run(b"", 0, length - len(output))
        return bytes(output)

    def hexdigest(self, length: int) -> str:  # type: ignore[override]
        """Return `length` bytes of the hash of the data so far, in hexadecimal."""
        return self.digest(length).hex()


def new_hash(cls: Any, recipe: tuple[Any, ...], data: Any = ABSENT, string: Any = ABSENT, prefix: bytes = b"") -> Any:
    self = object.__new__(cls)
    self._recipe, self._pending, self._state = recipe, prefix, None
    if string is not ABSENT:
        if data is not ABSENT:
            raise TypeError(
                "'data' and 'string' are mutually exclusive "
                "and support for 'string' keyword parameter is slated for removal in a future version."
            )
        data = string
    if data is not ABSENT:
        self.update(data)
    return self


def hash_type(module: str, name: str, base: type = Hash, **members: object) -> Any:
    return native_type(module)(type(name, (base,), {"__slots__": (), **members}))


def constructor(cls: Any, algorithm: str, prefix: str = "") -> Any:
    recipe = ("hash", algorithm)

    def construct(data: Any = ABSENT, *, usedforsecurity: bool = True, string: Any = ABSENT) -> Any:
        return new_hash(cls, recipe, data, string)

    construct.__name__ = construct.__qualname__ = prefix + algorithm
    construct.__module__ = cls.__module__
    construct.__doc__ = f"Return a new {algorithm} hash, of `data` if that is given."
    return builtin(construct)


def find_algorithm(name: str) -> str | None:
    """Accepts OpenSSL's spellings too, such as SHA2-256 and SHAKE128."""
    if name in SIZES:
        return name
    spellings = {known.replace("_", ""): known for known in SIZES} | {"blake2b512": "blake2b", "blake2s256": "blake2s"}
    plain = name.lower().replace("sha2-", "sha").translate(dict.fromkeys(b"-_/"))
    return spellings.get(plain)


class KeyedHash:
    """HMAC, as in RFC 2104."""

    __slots__ = ("_inner", "_outer")
    _inner: Hash
    _outer: Hash

    name = property(lambda self: f"hmac-{self._inner.name}")
    digest_size = property(lambda self: self._inner.digest_size)
    block_size = property(lambda self: self._inner.block_size)

    def update(self, msg: Any) -> None:
        """Add bytes to the message."""
        self._inner.update(msg)

    def copy(self) -> Self:
        """Return an independent object in the same state."""
        twin = object.__new__(type(self))
        twin._inner, twin._outer = self._inner.copy(), self._outer
        return twin

    def digest(self) -> bytes:
        """Return the code of the message so far."""
        outer = self._outer.copy()
        outer.update(self._inner.digest())
        return outer.digest()

    def hexdigest(self) -> str:
        """Return the code of the message so far, in hexadecimal."""
        return self.digest().hex()

    def __repr__(self) -> str:
        return f"<{self._inner.name} HMAC object @ {id(self):#x}>"


def algorithm_for_key(name: object, unknown: type[Exception]) -> str:
    if name is ABSENT:
        raise TypeError("Missing required parameter 'digestmod'.")
    algorithm = find_algorithm(name) if isinstance(name, str) else None
    if not algorithm or not SIZES[algorithm][0]:
        raise unknown(f"unsupported hash type {name}")
    return algorithm


def key_block(algorithm: str, key: Any) -> bytes:
    size = SIZES[algorithm][1]
    short = new_hash(Hash, ("hash", algorithm), key).digest() if byte_count(key) > size else to_bytes(key)
    return short.ljust(size, b"\0")


def new_keyed_hash(cls: Any, algorithm: str, key: Any, message: Any) -> Any:
    self = object.__new__(cls)
    block, recipe = key_block(algorithm, key), ("hash", algorithm)
    self._inner = new_hash(Hash, recipe, block.translate(_INNER_PAD))
    self._outer = new_hash(Hash, recipe, block.translate(_OUTER_PAD))
    if message is not None:
        self._inner.update(message)
    return self
