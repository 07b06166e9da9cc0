"""Every way to start a process goes through this class. CPython's needs `os.fork` even to be imported."""

import errno


class Popen:
    def __init__(self, process: object) -> None:
        raise OSError(errno.ENOTSUP, "wasi does not support processes.")
