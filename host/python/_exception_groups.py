"""Splitting exception groups."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Group = BaseExceptionGroup[Any]


def _matcher(condition: Any) -> Callable[[BaseException], object]:
    if callable(condition) and not isinstance(condition, type):
        return condition  # type: ignore[no-any-return]
    classes = condition if type(condition) is tuple else (condition,)
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in classes):
        raise TypeError("expected an exception type, a tuple of exception types, or a callable (other than a class)")
    return lambda exception: any(type.__subclasscheck__(each, type(exception)) for each in classes)


def _part_of(group: Group, members: list[BaseException]) -> Group | None:
    if not members:
        return None
    part = group.derive(members)
    if not isinstance(part, BaseExceptionGroup):
        raise TypeError("derive must return an instance of BaseExceptionGroup")
    if group.__traceback__ is not None:
        part.__traceback__ = group.__traceback__
    part.__context__ = group.__context__
    part.__cause__ = group.__cause__
    notes = getattr(group, "__notes__", None)
    # Each part gets its own list. Notes that are not a sequence are the script's mistake, and are left behind.
    if hasattr(type(notes), "__getitem__") and not isinstance(notes, dict):
        part.__notes__ = list(notes)  # type: ignore[arg-type]
    return part


def _split(exception: BaseException, matches: Callable[[BaseException], object], keeps_rest: bool) -> tuple[Any, Any]:
    if matches(exception):
        return exception, None
    if not isinstance(exception, BaseExceptionGroup):
        return None, exception if keeps_rest else None
    matched, rest = [], []
    for member in BaseExceptionGroup.exceptions.__get__(exception):  # type: ignore[attr-defined]
        inner_match, inner_rest = _split(member, matches, keeps_rest)
        if inner_match is not None:
            matched.append(inner_match)
        if inner_rest is not None:
            rest.append(inner_rest)
    return _part_of(exception, matched), _part_of(exception, rest)


def split(group: Group, condition: Any) -> tuple[Any, Any]:
    return _split(group, _matcher(condition), True)


def subgroup(group: Group, condition: Any) -> Any:
    return _split(group, _matcher(condition), False)[0]
