"""There is no C to call. `ctypes` imports and its types can be declared, but making a value or a call is refused."""

from _struct import calcsize as _calcsize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn
del TYPE_CHECKING

__version__ = "1.1.0"
RTLD_LOCAL, RTLD_GLOBAL = 0, 256
FUNCFLAG_CDECL, FUNCFLAG_PYTHONAPI, FUNCFLAG_USE_ERRNO, FUNCFLAG_USE_LASTERROR = 1, 4, 8, 16
SIZEOF_TIME_T = 8
_memmove_addr = _memset_addr = _string_at_addr = _wstring_at_addr = _cast_addr = _memoryview_at_addr = 0

_NO_C = "Krait cannot use C libraries or C data"
# The type codes that `struct` does not have.
_SIZES = {"g": 16, "u": 4, "v": 2, "G": 32} | dict.fromkeys("OzZ", _calcsize("P"))

ArgumentError = type("ArgumentError", (Exception,), {"__module__": "ctypes"})


def _refuse(*args: object, **options: object) -> NoReturn:
    raise NotImplementedError(_NO_C)


addressof = alignment = buffer_info = byref = resize = get_errno = set_errno = _refuse


class _DataType(type):
    from_param = from_address = from_buffer = from_buffer_copy = in_dll = _refuse

    def __mul__(cls, length: int) -> type:
        return _DataType(f"{cls.__name__}_Array_{length}", (Array,), {"_type_": cls, "_length_": length})

    __rmul__ = __mul__


class _CData(metaclass=_DataType):
    __init__ = _refuse
    __class_getitem__: Any = classmethod(type(list[int]))


_SimpleCData, _Pointer, Array, Structure, Union, CField = (
    _DataType(name, (_CData,), {}) for name in ("_SimpleCData", "_Pointer", "Array", "Structure", "Union", "CField")
)


class CFuncPtr(metaclass=_DataType):
    __call__ = _refuse

    def __init__(self, target: object = 0, /) -> None:
        if isinstance(target, tuple):
            raise AttributeError(f"{target[0]}: {_NO_C}")
        # `ctypes` wraps some addresses as it is imported.
        if target != 0:
            _refuse()


def sizeof(kind: Any, /) -> int:
    code = getattr(kind, "_type_", None)
    return _SIZES.get(code) or _calcsize(code) if isinstance(code, str) else _refuse()


def dlopen(name: str | None, mode: int = RTLD_LOCAL, /) -> int:
    if name is not None:
        raise OSError(f"{name}: {_NO_C}")
    return 0
