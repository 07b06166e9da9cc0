"""What the hash modules share. The algorithms are in the core."""

from _natives import builtin, native_type, to_int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    Hash = Any

    def start_hash(cls: type, algorithm: str, data: Any = ..., /) -> Any: ...
    def set_parameters(hash: Hash, parameters: bytes, is_last_node: bool, /) -> None: ...
    def squeeze(hash: Hash, length: int, /) -> bytes: ...
    def start_keyed(algorithm: str, key: Any, /) -> tuple[Hash, Hash]: ...
    def stretch(inner: Hash, outer: Hash, salt: Any, rounds: int, length: int, /) -> bytes: ...
    def is_host_ready() -> bool: ...


_NAMES = (
    "md5 sha1 sha224 sha256 sha384 sha512 sha512_224 sha512_256 "
    "sha3_224 sha3_256 sha3_384 sha3_512 shake_128 shake_256 blake2b blake2s"
)
# The sizes of the digest and of a block.
SIZES = {each.name: (each.digest_size, each.block_size) for each in (start_hash(Hash, name) for name in _NAMES.split())}
# Callers of CPython's modules read this, though no lock is released here.
GIL_MINSIZE = 2048
ABSENT: Any = object()


class ExtendableHash(Hash):
    __slots__ = ()

    def digest(self, length: int) -> bytes:
        """Return `length` bytes of the hash of the data so far."""
        length = to_int(length, 64)
        if length < 0:
            raise ValueError("negative digest length")
        if length >= 1 << 29:
            raise OverflowError("digest length is too large")
        return squeeze(self, length)

    def hexdigest(self, length: int) -> str:
        """Return `length` bytes of the hash of the data so far, in hexadecimal."""
        return self.digest(length).hex()


def new_hash(cls: Any, algorithm: str, data: Any, string: Any) -> Any:
    if string is ABSENT:
        return start_hash(cls, algorithm) if data is ABSENT else start_hash(cls, algorithm, data)
    return start_hash(cls, algorithm, either(data, string))


def either(data: Any, string: Any) -> Any:
    """The data, under whichever of its two names it was given."""
    if data is not ABSENT and string is not ABSENT:
        raise TypeError(
            "'data' and 'string' are mutually exclusive "
            "and support for 'string' keyword parameter is slated for removal in a future version."
        )
    return data if string is ABSENT else string


def hash_type(module: str, name: str, base: type = Hash, **members: object) -> Any:
    return native_type(module)(type(name, (base,), {"__slots__": (), **members}))


def constructor(cls: Any, algorithm: str, prefix: str = "") -> Any:
    def construct(data: Any = ABSENT, *, usedforsecurity: bool = True, string: Any = ABSENT) -> Any:
        if string is ABSENT and data is not ABSENT:
            return start_hash(cls, algorithm, data)
        return new_hash(cls, algorithm, data, string)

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
    if type(name) is str and name in SIZES and SIZES[name][0]:
        return name
    if name is ABSENT:
        raise TypeError("Missing required parameter 'digestmod'.")
    algorithm = find_algorithm(name) if isinstance(name, str) else None
    if not algorithm or not SIZES[algorithm][0]:
        raise unknown(f"unsupported hash type {name}")
    return algorithm


def new_keyed_hash(cls: Any, algorithm: str, key: Any, message: Any) -> Any:
    self = object.__new__(cls)
    self._inner, self._outer = start_keyed(algorithm, key)
    if message is not None:
        self._inner.update(message)
    return self
