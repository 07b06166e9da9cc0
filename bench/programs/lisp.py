"""A small Lisp: a reader, chained environments and a recursive evaluator."""

import operator

SOURCE = """
(define map (lambda (f xs) (if (null? xs) (list) (cons (f (car xs)) (map f (cdr xs))))))
(define fold (lambda (f total xs) (if (null? xs) total (fold f (f total (car xs)) (cdr xs)))))
(define upto (lambda (a b) (if (< a b) (cons a (upto (+ a 1) b)) (list))))
(define gcd (lambda (a b) (if (= b 0) a (gcd b (mod a b)))))
(define adder (lambda (n) (lambda (x) (+ x n))))
(define choose (lambda (n k) (if (= k 0) 1 (if (= k n) 1 (+ (choose (- n 1) k) (choose (- n 1) (- k 1)))))))
(define score (lambda (n)
  (let ((shifted (map (adder n) (upto 0 30))))
    (+ (choose 7 (mod n 7)) (fold + 0 (map (lambda (x) (gcd (* x 18) 840)) shifted))))))
"""


class Environment:
    def __init__(self, names: dict[str, object], parent: "Environment | None" = None) -> None:
        self.names = names
        self.parent = parent

    def find(self, name: str) -> object:
        scope: Environment | None = self
        while scope is not None:
            if name in scope.names:
                return scope.names[name]
            scope = scope.parent
        raise NameError(name)


class Procedure:
    def __init__(self, parameters: list[str], body: object, scope: Environment) -> None:
        self.parameters = parameters
        self.body = body
        self.scope = scope

    def __call__(self, *arguments: object) -> object:
        return evaluate(self.body, Environment(dict(zip(self.parameters, arguments)), self.scope))


def read(text: str) -> list[object]:
    stack: list[list[object]] = [[]]
    for token in text.replace("(", " ( ").replace(")", " ) ").split():
        if token == "(":
            stack.append([])
        elif token == ")":
            finished = stack.pop()
            stack[-1].append(finished)
        else:
            stack[-1].append(int(token) if token.isdigit() else token)
    return stack[0]


def evaluate(form: object, scope: Environment) -> object:
    if isinstance(form, str):
        return scope.find(form)
    if not isinstance(form, list):
        return form
    head, *rest = form
    if head == "if":
        test, then, otherwise = rest
        return evaluate(then if evaluate(test, scope) else otherwise, scope)
    if head == "lambda":
        return Procedure(rest[0], rest[1], scope)
    if head == "let":
        return evaluate(rest[1], Environment({name: evaluate(value, scope) for name, value in rest[0]}, scope))
    if head == "define":
        scope.names[rest[0]] = evaluate(rest[1], scope)
        return None
    function = evaluate(head, scope)
    if not callable(function):
        raise TypeError(f"cannot call {function!r}")
    return function(*[evaluate(argument, scope) for argument in rest])


def standard_environment() -> Environment:
    return Environment(
        {
            "+": operator.add,
            "-": operator.sub,
            "*": operator.mul,
            "<": operator.lt,
            "=": operator.eq,
            "mod": operator.mod,
            "list": lambda: None,
            "cons": lambda head, tail: (head, tail),
            "car": lambda pair: pair[0],
            "cdr": lambda pair: pair[1],
            "null?": lambda value: value is None,
        }
    )


def main() -> str:
    scope = standard_environment()
    for form in read(SOURCE):
        evaluate(form, scope)
    scores = [evaluate(read(f"(score {number})")[0], scope) for number in range(150)]
    return f"{len(set(scores))} distinct, last {scores[-4:]}"
