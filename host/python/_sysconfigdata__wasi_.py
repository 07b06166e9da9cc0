"""What `sysconfig` reports of this build."""

import sys

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "EXE": "",
    "EXT_SUFFIX": ".krait.so",
    "HOST_GNU_TYPE": "wasm32-unknown-wasi",
    "LIBDEST": sys._stdlib_dir,  # type: ignore[attr-defined]
    "MACHDEP": "wasi",
    "MULTIARCH": "",
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 0,
    "Py_GIL_DISABLED": 0,
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SOABI": "krait",
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": f"{sys.version_info.major}.{sys.version_info.minor}",
    "WITH_DOC_STRINGS": 1,
    "exec_prefix": sys.exec_prefix,
    "prefix": sys.prefix,
}
