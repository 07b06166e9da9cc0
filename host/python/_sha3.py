"""The SHA-3 and SHAKE hashes."""

import _hashes

_GIL_MINSIZE = _hashes.GIL_MINSIZE
_STATE_BITS = 1600


def _define(name: str) -> type:
    digest_size, block_size = _hashes.SIZES[name]

    def __new__(
        cls: type, data: object = _hashes.ABSENT, *, usedforsecurity: bool = True, string: object = _hashes.ABSENT
    ) -> object:
        return _hashes.new_hash(cls, name, data, string)

    return _hashes.hash_type(
        "_sha3",
        name,
        _hashes.Hash if digest_size else _hashes.ExtendableHash,
        __new__=__new__,
        _rate_bits=8 * block_size,
        _capacity_bits=_STATE_BITS - 8 * block_size,
        _suffix=b"\x06" if digest_size else b"\x1f",
    )


sha3_224, sha3_256, sha3_384, sha3_512 = (_define(f"sha3_{bits}") for bits in (224, 256, 384, 512))
shake_128, shake_256 = _define("shake_128"), _define("shake_256")
