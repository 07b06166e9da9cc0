"""SHA-1."""

import _hashes

_GIL_MINSIZE = _hashes.GIL_MINSIZE
SHA1Type = _hashes.hash_type("_sha1", "sha1")
sha1 = _hashes.constructor(SHA1Type, "sha1")
