"""MD5."""

import _hashes

_GIL_MINSIZE = _hashes.GIL_MINSIZE
MD5Type = _hashes.hash_type("_md5", "md5")
md5 = _hashes.constructor(MD5Type, "md5")
