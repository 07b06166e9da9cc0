"""What `warnings` takes over. The state is in another module, so that a fresh import of this one shares it."""

from _warning_filters import (  # noqa: F401
    _acquire_lock,
    _defaultaction,
    _filters_mutated_lock_held,
    _onceregistry,
    _release_lock,
    _warnings_context,
    filters,
)
