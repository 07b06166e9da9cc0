"""Infers the types of small functional programs by unification."""

from dataclasses import dataclass


class Variable:
    def __init__(self) -> None:
        self.bound: Variable | Constructor | None = None


@dataclass
class Constructor:
    name: str
    arguments: list["Variable | Constructor"]


Type = Variable | Constructor
INTEGER, TRUTH = Constructor("int", []), Constructor("bool", [])


class MismatchError(Exception):
    pass


def resolve(kind: Type) -> Type:
    while isinstance(kind, Variable) and kind.bound is not None:
        kind = kind.bound
    return kind


def occurs(variable: Variable, kind: Type) -> bool:
    kind = resolve(kind)
    if isinstance(kind, Variable):
        return kind is variable
    return any(occurs(variable, each) for each in kind.arguments)


def unify(left: Type, right: Type) -> None:
    left, right = resolve(left), resolve(right)
    if left is right:
        return
    if isinstance(left, Variable):
        if occurs(left, right):
            raise MismatchError("infinite type")
        left.bound = right
    elif isinstance(right, Variable):
        unify(right, left)
    elif left.name != right.name:
        raise MismatchError(f"{left.name} is not {right.name}")
    else:
        for mine, theirs in zip(left.arguments, right.arguments):
            unify(mine, theirs)


def infer(term: tuple, scope: dict[str, Type]) -> Type:
    tag = term[0]
    if tag == "number":
        return INTEGER
    if tag == "name":
        return scope[term[1]]
    if tag == "function":
        parameter = Variable()
        return Constructor("->", [parameter, infer(term[2], {**scope, term[1]: parameter})])
    if tag == "pair":
        return Constructor("*", [infer(each, scope) for each in term[1:]])
    if tag == "if":
        unify(infer(term[1], scope), TRUTH)
        result = infer(term[2], scope)
        unify(result, infer(term[3], scope))
        return result
    result = Variable()
    unify(infer(term[1], scope), Constructor("->", [infer(term[2], scope), result]))
    return result


def number_term(seed: int, depth: int, names: list[str]) -> tuple:
    if depth == 0:
        return ("name", names[seed % len(names)]) if names and seed % 3 else ("number", seed)
    first, second = number_term(seed * 7 + 1, depth - 1, names), seed * 3 + 2
    if seed % 4 == 0:
        name = f"v{depth}"
        return "apply", ("function", name, number_term(second, depth - 1, [*names, name])), first
    if seed % 4 == 1:
        test = first if seed % 997 == 1 else ("apply", ("name", "odd"), first)
        return "if", test, number_term(second, depth - 1, names), ("number", 0)
    return "apply", ("name", "add"), ("pair", first, number_term(second, depth - 1, names))


def main() -> str:
    scope: dict[str, Type] = {
        "odd": Constructor("->", [INTEGER, TRUTH]),
        "add": Constructor("->", [Constructor("*", [INTEGER, INTEGER]), INTEGER]),
    }
    sound = 0
    for seed in range(1100):
        try:
            sound += resolve(infer(number_term(seed, 6, []), scope)) is INTEGER
        except MismatchError:
            pass
    return f"{sound} are sound"
