"""The parser object of `pyexpat`."""

from _operator import index

import _xml_prolog
from _natives import native_type, to_bytes, to_int
from _xml import Scanner
from _xml_content import HANDLERS
from _xml_syntax import CODES, MESSAGES, ExpatError, Malformed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_READ_SIZE = 1 << 16
_INHERITED = (
    *("_declared", "_default", "_on_text", "_expands_entities", "_is_buffering", "_buffer_size"),
    *("_orders_attributes", "_omits_defaults", "_shows_prefixes", "_reads_parameters", "_defers"),
    *HANDLERS,
)
_FIELDS = ("ErrorCode", "_defers", "_has_begun", "_is_child", "_is_finished", "_is_parsing", "_is_stalled")


def _switch(field: str) -> Any:
    def assign(self: xmlparser, value: object) -> None:
        self._flush()
        setattr(self, field, bool(value))

    return property(lambda self: getattr(self, field), assign)


def _default_handler(expands_entities: bool) -> Any:
    def assign(self: xmlparser, handler: object) -> None:
        self._default, self._expands_entities = handler, expands_entities

    return property(lambda self: self._default if self._expands_entities == expands_entities else None, assign)


def _place(field: str) -> Any:
    return property(lambda self: getattr(self._input.count_to(self._event), field))


@native_type("pyexpat")
class xmlparser(_xml_prolog.DocumentScanner):
    """A streaming XML parser, which calls the handlers that are set on it."""

    __slots__ = _FIELDS

    _buffer_size: int

    buffer_text = _switch("_is_buffering")
    ordered_attributes = _switch("_orders_attributes")
    specified_attributes = _switch("_omits_defaults")
    namespace_prefixes = _switch("_shows_prefixes")
    buffer_used = property(lambda self: self._buffer_used)
    intern = property(lambda self: self._intern)
    DefaultHandler = _default_handler(False)
    DefaultHandlerExpand = _default_handler(True)
    CurrentLineNumber = ErrorLineNumber = _place("line")
    CurrentColumnNumber = ErrorColumnNumber = _place("column")
    CurrentByteIndex = ErrorByteIndex = _place("byte_index")

    @property
    def CharacterDataHandler(self) -> Any:
        return self._on_text

    @CharacterDataHandler.setter
    def CharacterDataHandler(self, handler: Any) -> None:
        self._flush()
        self._on_text = handler

    @property
    def buffer_size(self) -> int:
        return self._buffer_size

    @buffer_size.setter
    def buffer_size(self, size: int) -> None:
        if not isinstance(size, int):
            raise TypeError("buffer_size must be an integer")
        if to_int(size, 64) <= 0:
            raise ValueError("buffer_size must be greater than zero")
        if size >= 1 << 31:
            raise ValueError(f"buffer_size must not be greater than {(1 << 31) - 1}")
        if size != self._buffer_size:
            self._flush()
        self._buffer_size = size

    def _set_up(self, encoding: str | None, separator: str | None, intern: dict[str, str] | None) -> None:
        super()._set_up(encoding, separator, intern)
        self.ErrorCode = 0
        self._defers = True
        self._has_begun = self._is_parsing = self._is_finished = self._is_stalled = self._is_child = False

    def _error(self, code: int, message: str = "") -> ExpatError:
        line, column = self.ErrorLineNumber, self.ErrorColumnNumber
        error = ExpatError(message or f"{MESSAGES[code]}: line {line}, column {column}")
        error.code, error.lineno, error.offset = code, line, column
        return error

    def _feed(self, data: bytes, is_final: bool) -> None:
        source = self._input
        if self._part == _xml_prolog.EPILOG and not (data or source.text or source.waiting or source.undecoded):
            return
        if self._is_child:
            self._declared.charge(len(data))
        else:
            self._declared.read_size += len(data)
        if self._part == _xml_prolog.EXTERNAL_SUBSET:
            self._declared.was_external_part_read = True
        source.add(data, is_final)
        is_last = is_final or source.defect is not None
        # Scanning a long token again for each small piece of it would take quadratic time.
        if not is_last and self._defers and self._is_stalled and source.waiting_size < len(source.text):
            return
        text = source.take()
        position = self._event = self._scan(text, is_last)
        if is_last:
            self._check_end(text, position)
        source.discard(position)
        self._event, self._is_stalled = 0, not position
        if self._buffer:
            self._flush()

    def Parse(self, data: Any, isfinal: bool = False, /) -> int:
        """Parse a piece of the document. `isfinal` is true for the last."""
        if self._is_parsing:
            raise RuntimeError("cannot call Parse() from within a handler")
        if isinstance(data, str):
            data, self._input.forced_encoding = data.encode(), "utf-8"
        elif type(data) is not bytes:
            data = to_bytes(data)
        if self._is_finished:
            self.ErrorCode = self.ErrorCode or CODES["FINISHED"]
            raise self._error(self.ErrorCode)
        self._has_begun = self._is_parsing = self._is_finished = True
        try:
            is_final = bool(isfinal)
            self._feed(data, is_final)
            self._is_finished = is_final
            return 1
        except Malformed as error:
            self.ErrorCode = CODES[error.name]
            if error.offset is not None:
                self._event = error.offset
        finally:
            self._is_parsing = False
        raise self._error(self.ErrorCode)

    def ParseFile(self, file: Any, /) -> int:
        """Parse what a binary file holds."""
        if not hasattr(file, "read"):
            raise TypeError("argument must have 'read' attribute")
        while True:
            data = file.read(_READ_SIZE)
            if not isinstance(data, (bytes, bytearray)):
                raise TypeError(f"read() did not return a bytes object (type={type(data).__name__})")
            self.Parse(data, not data)
            if not data:
                return 1

    def ExternalEntityParserCreate(self, context: str | None, encoding: str | None = None, /) -> xmlparser:
        """Return a parser for the entity that ExternalEntityRefHandler was told of."""
        child = new_parser(encoding, self._separator, self._intern)
        for name in _INHERITED:
            setattr(child, name, getattr(self, name))
        child._bindings, child._is_child = dict(self._bindings), True
        child._part = _xml_prolog.EXTERNAL_SUBSET if context is None else _xml_prolog.EXTERNAL_CONTENT
        return child

    def SetBase(self, base: str, /) -> None:
        """Set the base that is reported with system identifiers."""
        if not isinstance(base, str):
            raise TypeError(f"SetBase() argument must be str, not {type(base).__name__}")
        self._base = base

    def GetBase(self) -> str | None:
        return self._base

    def GetInputContext(self) -> bytes | None:
        """Return the input from the current event onwards."""
        return self._input.encoded_from(self._event) if self._is_parsing else None

    def SetParamEntityParsing(self, flag: int, /) -> int:
        """Choose when parameter entities and the external subset are read. Return 0 if it is too late."""
        if not self._has_begun:
            self._reads_parameters = to_int(flag)
        return int(not self._has_begun)

    def UseForeignDTD(self, flag: bool = True, /) -> None:
        """Ask ExternalEntityRefHandler for an external subset even if the document names none."""
        if self._has_begun:
            raise self._error(CODES["CANT_CHANGE_FEATURE_ONCE_PARSING"])
        self._uses_foreign_subset = bool(flag)

    def SetReparseDeferralEnabled(self, flag: bool, /) -> None:
        self._defers = bool(flag)

    def GetReparseDeferralEnabled(self) -> bool:
        return self._defers

    def _require_root(self) -> None:
        if self._is_child:
            raise self._error(CODES["INVALID_ARGUMENT"], "parser must be a root parser")

    def SetBillionLaughsAttackProtectionActivationThreshold(self, threshold: int, /) -> None:
        """Set the size up to which entities may expand freely."""
        if index(threshold) < 0:
            raise ValueError("Cannot convert negative int")
        self._require_root()
        self._declared.free_size = index(threshold)

    def SetBillionLaughsAttackProtectionMaximumAmplification(self, max_factor: float, /) -> None:
        """Set how many times larger than the input its expansion may be."""
        if not max_factor >= 1:
            raise self._error(CODES["INVALID_ARGUMENT"], "'max_factor' must be at least 1.0")
        self._require_root()
        self._declared.most_amplification = max_factor


def new_parser(encoding: str | None, separator: str | None, intern: dict[str, str] | None) -> xmlparser:
    parser: xmlparser = Scanner.__new__(xmlparser)
    parser._set_up(encoding, separator, intern)
    return parser
