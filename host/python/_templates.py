"""The values of t-strings, which `string.templatelib` makes public."""

from _sealed import initialize, require_str, sealed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MODULE = "string.templatelib"
_GenericAlias: Any = type(list[int])


@sealed(_MODULE, "value", "expression", "conversion", "format_spec")
class Interpolation:
    """One replacement field of a template."""

    __slots__ = __match_args__ = ("value", "expression", "conversion", "format_spec")
    __class_getitem__: Any = classmethod(_GenericAlias)

    value: object
    expression: str
    conversion: str | None
    format_spec: str

    def __new__(cls, value: object, expression: str = "", conversion: str | None = None, format_spec: str = "") -> Any:
        require_str("Interpolation", "expression", expression)
        if conversion is not None:
            require_str("Interpolation", "conversion", conversion)
            if conversion not in ("s", "a", "r"):
                raise ValueError("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
        require_str("Interpolation", "format_spec", format_spec)
        return initialize(
            object.__new__(cls), value=value, expression=expression, conversion=conversion, format_spec=format_spec
        )

    def __repr__(self) -> str:
        return f"Interpolation({self.value!r}, {self.expression!r}, {self.conversion!r}, {self.format_spec!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Interpolation, (self.value, self.expression, self.conversion, self.format_spec)


@sealed(_MODULE, "strings", "interpolations")
class Template:
    """Literal strings, with an interpolation between each and the next."""

    __slots__ = ("strings", "interpolations")
    __class_getitem__: Any = classmethod(_GenericAlias)

    strings: tuple[str, ...]
    interpolations: tuple[Interpolation, ...]

    def __new__(cls, /, *parts: str | Interpolation, **named: object) -> Any:
        if named:
            raise TypeError("Template.__new__ only accepts *args arguments")
        runs: list[list[str]] = [[]]
        interpolations = []
        for part in parts:
            if isinstance(part, str):
                runs[-1].append(part)
            elif isinstance(part, Interpolation):
                interpolations.append(part)
                runs.append([])
            else:
                raise TypeError(
                    f"Template.__new__ *args need to be of type 'str' or 'Interpolation', got {_name_type(part)}"
                )
        return from_parts(tuple(["".join(run) for run in runs]), tuple(interpolations))

    @property
    def values(self) -> tuple[object, ...]:
        return tuple([interpolation.value for interpolation in self.interpolations])

    def __iter__(self) -> Iterator[str | Interpolation]:
        parts: list[Any] = [None] * (2 * len(self.strings) - 1)
        parts[::2] = self.strings
        parts[1::2] = self.interpolations
        return initialize(object.__new__(TemplateIter), _parts=filter(None, parts))

    def __add__(self, other: Template) -> Template:
        if not isinstance(other, Template):
            raise TypeError(
                f'can only concatenate {_MODULE}.Template (not "{_name_type(other)}") to {_MODULE}.Template'
            )
        strings = (*self.strings[:-1], self.strings[-1] + other.strings[0], *other.strings[1:])
        return from_parts(strings, self.interpolations + other.interpolations)

    def __repr__(self) -> str:
        return f"Template(strings={self.strings!r}, interpolations={self.interpolations!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        library = __import__(_MODULE, fromlist=["_template_unpickle"])
        return library._template_unpickle, (self.strings, self.interpolations)


@sealed(_MODULE)
class TemplateIter:
    """Gives the interpolations of a template and those of its strings that are not empty, in order."""

    __slots__ = ("_parts",)

    _parts: Iterator[str | Interpolation]

    def __iter__(self) -> TemplateIter:
        return self

    def __next__(self) -> str | Interpolation:
        return next(self._parts)


def from_parts(strings: tuple[str, ...], interpolations: tuple[Interpolation, ...]) -> Template:
    return initialize(object.__new__(Template), strings=strings, interpolations=interpolations)


def _name_type(value: object) -> str:
    cls = type(value)
    return cls.__qualname__ if cls.__module__ in ("builtins", "__main__") else f"{cls.__module__}.{cls.__qualname__}"
