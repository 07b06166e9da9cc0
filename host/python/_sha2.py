"""The SHA-2 hashes."""

import _hashes

_GIL_MINSIZE = _hashes.GIL_MINSIZE
SHA224Type = _hashes.hash_type("_sha2", "SHA224Type")
SHA256Type = _hashes.hash_type("_sha2", "SHA256Type")
SHA384Type = _hashes.hash_type("_sha2", "SHA384Type")
SHA512Type = _hashes.hash_type("_sha2", "SHA512Type")
sha224 = _hashes.constructor(SHA224Type, "sha224")
sha256 = _hashes.constructor(SHA256Type, "sha256")
sha384 = _hashes.constructor(SHA384Type, "sha384")
sha512 = _hashes.constructor(SHA512Type, "sha512")
