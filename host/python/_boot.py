"""The end of the boot. It runs once, in the build."""

import sys


def boot() -> None:
    sys.maxsize = 2**63 - 1
    sys.maxunicode = 0x10FFFF
    sys.platform = "wasi"
    sys.byteorder = "little"
    sys.path = []
    import _intrinsics
    import _io
    import _main
