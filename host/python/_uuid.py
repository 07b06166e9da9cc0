"""UUIDs of version 1 (RFC 9562). There is no hardware address to read, so the node is random."""

import posix as _posix
import time as _time

has_uuid_generate_time_safe = 1
has_stable_extractable_node = 0

# In steps of 100 ns, from 15 October 1582 to 1970.
_EPOCH = 0x01B21DD213814000
_VERSION, _VARIANT, _MULTICAST = 1 << 12, 1 << 63, 1 << 40
# Nothing keeps another process from making the same UUID.
_UNSAFE = -1
_last_time = 0


def generate_time_safe() -> tuple[bytes, int]:
    """Return a new UUID's bytes, and whether it is sure to be unique among processes."""
    global _last_time
    now = _last_time = max(_time.time_ns() // 100 + _EPOCH, _last_time + 1)
    times = (now & 0xFFFFFFFF) << 32 | (now >> 32 & 0xFFFF) << 16 | _VERSION | now >> 48
    sequence_and_node = int.from_bytes(_posix.urandom(8)) >> 2 | _VARIANT | _MULTICAST
    return (times << 64 | sequence_and_node).to_bytes(16), _UNSAFE
