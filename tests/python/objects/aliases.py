"""Generic aliases and unions."""

import types
import typing


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


T, U = typing.TypeVar("T"), typing.TypeVar("U")
Ts, P = typing.TypeVarTuple("Ts"), typing.ParamSpec("P")


class Box:
    __class_getitem__ = classmethod(types.GenericAlias)


class Numbers(list[int]):
    pass


alias = dict[str, list[T]]
print(alias, alias.__origin__, alias.__args__, alias.__parameters__, alias[int], alias.__name__, alias.__class__)
print(tuple[()], Box[[int, str], ..., None, "text"], type[int], tuple[*Ts][int, str], Box[[T], U][int, str])
print(Box[P, T][[int], str], tuple[T, *tuple[*Ts]][int, str, bytes], dict[T, U][*tuple[int, str]])
print(list[int] == list[int], list[int] != list[str], hash(list[int]) == hash(list[int]), list[int]((1, 2)))
print(Box[int]().__orig_class__, Numbers.__bases__, Numbers.__orig_bases__, alias.__reduce__())
print(sorted(set(dir(list[int])) ^ set(dir(list))), iter(list[int]).__reduce__())
(starred,) = tuple[int, str]
print(starred, starred.__unpacked__, starred.__typing_unpacked_tuple_args__, starred == tuple[int, str])
for action in (
    lambda: list[int][int],
    lambda: alias[int, str],
    lambda: dict[T, U][int],
    lambda: isinstance([], list[int]),
    lambda: issubclass(list, list[int]),
    lambda: list[int].__bases__,
    lambda: types.GenericAlias(list),
    lambda: int[int],
):
    attempt(action)

union = int | str | None
print(union, union.__args__, union.__origin__, union.__name__, union.__qualname__, union.__module__, type(union))
print(int | int, None | int, union | list[T] | int, (list[T] | U)[int, str], (T | int).__parameters__, union | 3)
print(union == None | str | int, hash(union) == hash(None | str | int), union != int | str, typing.Optional[int])
print(isinstance(None, union), isinstance(1.5, union), typing.Union[int], typing.Union is types.UnionType)
for action in (
    lambda: int | "text",
    lambda: None | None,
    lambda: typing.Union[()],
    lambda: union[int],
    lambda: union(),
    lambda: types.UnionType(),
    lambda: union.__mro_entries__(()),
    lambda: isinstance(1.5, int | list[int]),
):
    attempt(action)
