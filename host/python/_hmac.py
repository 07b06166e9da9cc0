"""HMAC for the hashes that are built in."""

import _hashes
import _natives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

_GIL_MINSIZE = _hashes.GIL_MINSIZE
HMAC = _hashes.hash_type("_hmac", "HMAC", _hashes.KeyedHash)


class UnknownHashError(ValueError):
    pass


@_natives.builtin
def new(key: Any, msg: Any = None, digestmod: Any = _hashes.ABSENT) -> Any:
    """Return a new HMAC object."""
    return _hashes.new_keyed_hash(HMAC, _hashes.algorithm_for_key(digestmod, UnknownHashError), key, msg)


@_natives.builtin
def compute_digest(key: Any, msg: Any, digest: str) -> bytes:
    """Return the code of a message."""
    return new(key, msg, digest).digest()


def _computer(algorithm: str) -> Any:
    return _natives.builtin(lambda key, msg, /: compute_digest(key, msg, algorithm))


globals().update(
    (f"compute_{name}_32" if name.startswith("blake") else f"compute_{name}", _computer(name))
    for name, (size, _) in _hashes.SIZES.items()
    if size
)
