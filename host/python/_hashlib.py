from _operator import _compare_digest  # type: ignore[attr-defined]
from _operator import index as _index

import _hashes
import _host
import _natives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    def _mix_for_scrypt(block: bytes, cost: int, /) -> bytes: ...


del TYPE_CHECKING

_GIL_MINSIZE = _hashes.GIL_MINSIZE
_INT_MAX = 2**31 - 1
# From the first of these on, the host is quicker. From the second, it is so even if it has to get ready.
_ROUNDS_FOR_READY_HOST, _ROUNDS_FOR_HOST = 50, 4000
_DEFAULT_SCRYPT_MEMORY = 32 << 20

compare_digest = _compare_digest
openssl_md_meth_names = frozenset(_hashes.SIZES)


class UnsupportedDigestmodError(ValueError):
    pass


class HASH(_hashes.Hash):
    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{self.name} _hashlib.{type(self).__name__} object @ {id(self):#x}>"


HASHXOF = _natives.native_type("_hashlib")(type("HASHXOF", (_hashes.ExtendableHash, HASH), {"__slots__": ()}))
_natives.native_type("_hashlib")(HASH)
HMAC = _hashes.hash_type("_hashlib", "HMAC", _hashes.KeyedHash)

_by_name = {
    name: _hashes.constructor(HASH if size else HASHXOF, name, "openssl_") for name, (size, _) in _hashes.SIZES.items()
}
_constructors = {function: name for name, function in _by_name.items() if not name.startswith(("blake", "sha512_"))}
globals().update({function.__name__: function for function in _constructors})


def _require_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError("name must be a string")


@_natives.builtin
def new(name: str, data: Any = _hashes.ABSENT, *, usedforsecurity: bool = True, string: Any = _hashes.ABSENT) -> Any:
    """Return a new hash of the named kind."""
    _require_name(name)
    if not (algorithm := _hashes.find_algorithm(name)):
        raise UnsupportedDigestmodError(f"unsupported hash type {name}")
    return _by_name[algorithm](data, string=string)


@_natives.builtin
def get_fips_mode() -> int:
    """Return 0: no hash is forbidden."""
    return 0


def _algorithm_for_key(digestmod: Any) -> str:
    if type(digestmod) is _natives.builtin:
        digestmod = _constructors.get(digestmod, digestmod)
    return _hashes.algorithm_for_key(digestmod, UnsupportedDigestmodError)


@_natives.builtin
def hmac_new(key: Any, msg: Any = b"", digestmod: Any = _hashes.ABSENT) -> Any:
    """Return a new HMAC object. `digestmod` is a name, or one of this module's constructors."""
    return _hashes.new_keyed_hash(HMAC, _algorithm_for_key(digestmod), key, msg)


@_natives.builtin
def hmac_digest(key: Any, msg: Any, digest: Any) -> bytes:
    """Return the HMAC of a message."""
    _host.byte_count(msg)
    inner, outer = _hashes.start_keyed(_algorithm_for_key(digest), key)
    inner.update(msg)
    outer.update(inner.digest())
    return outer.digest()


def _count(value: int, name: str) -> int:
    number = _index(value)
    if number < 1:
        raise ValueError(f"{name} must be greater than 0.")
    if number > _INT_MAX:
        raise OverflowError(f"{name} is too great.")
    return number


@_natives.builtin
def pbkdf2_hmac(hash_name: str, password: Any, salt: Any, iterations: int, dklen: int | None = None) -> bytes:
    """Derive a key from a password with PBKDF2 (RFC 8018). `dklen` defaults to the size of the hash."""
    _require_name(hash_name)
    algorithm = _hashes.algorithm_for_key(hash_name, UnsupportedDigestmodError)
    inner, outer = _hashes.start_keyed(algorithm, password)
    iterations = _count(iterations, "iteration value")
    length = inner.digest_size if dklen is None else _count(dklen, "key length")
    if iterations >= _ROUNDS_FOR_READY_HOST and (iterations >= _ROUNDS_FOR_HOST or _hashes.is_host_ready()):
        recipe = "derivation", algorithm, _natives.to_bytes(password), _natives.to_bytes(salt), iterations, length
        try:
            return bytes(_host.HostObject(recipe).run(b"", 0))
        except ValueError:
            pass  # Only the command's host does this, and only for some hashes.
    return _hashes.stretch(inner, outer, salt, iterations, length)


@_natives.builtin
def scrypt(password: Any, *, salt: Any, n: int, r: int, p: int, maxmem: int = 0, dklen: int = 64) -> bytes:
    """Derive a key from a password with scrypt (RFC 7914). `maxmem` defaults to 32 MiB."""
    n, r, p, maxmem, dklen = map(_index, (n, r, p, maxmem, dklen))
    if n < 2 or n & n - 1:
        raise ValueError("n must be a power of 2.")
    if not 0 <= maxmem <= _INT_MAX:
        raise ValueError(f"maxmem must be positive and smaller than {_INT_MAX}")
    if not 0 < dklen <= _INT_MAX:
        raise ValueError(f"dklen must be greater than 0 and smaller than {_INT_MAX}")
    if r < 1 or p < 1 or n.bit_length() > 16 * r:
        raise ValueError("Invalid parameter combination for n, r, p, maxmem.")
    size = 128 * r
    if size * (n + p + 2) > (maxmem or _DEFAULT_SCRYPT_MEMORY):
        raise ValueError("memory limit exceeded")
    blocks = pbkdf2_hmac("sha256", password, salt, 1, size * p)
    mixed = [_mix_for_scrypt(blocks[start : start + size], n) for start in range(0, len(blocks), size)]
    return pbkdf2_hmac("sha256", password, b"".join(mixed), 1, dklen)
