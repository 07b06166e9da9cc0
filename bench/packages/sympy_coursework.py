"""Works through a sheet of algebra and calculus."""

import sympy as sp

x, y, z, t = sp.symbols("x y z t")
n, k = sp.symbols("n k", integer=True, positive=True)
f = sp.Function("f")

print(sp.factor(sp.expand((x + 2 * y - z) ** 5 * (x - y) ** 2 * (x**2 + 1))))
print(sp.simplify((sp.sin(x) ** 4 - sp.cos(x) ** 4) / (sp.sin(x) ** 2 - sp.cos(x) ** 2)))
print(sp.apart((3 * x**3 + 2 * x - 7) / ((x - 1) ** 2 * (x**2 + 4)), x))
print(sp.diff(sp.exp(sp.sin(x * y)) / (1 + x**2), x, 2, y))
for integrand in (x**2 * sp.exp(-x), sp.log(x) ** 2, 1 / (x**3 + 1), sp.sin(x) ** 3 * sp.cos(x) ** 2):
    print(sp.integrate(integrand, x))
print(sp.limit((sp.tan(x) - sp.sin(x)) / x**3, x, 0), sp.series(sp.exp(x) / sp.cos(x), x, 0, 7))
print(sp.solve([x**2 + y**2 - 25, x - 2 * y + 5], [x, y]), sp.solve(x**3 - 6 * x**2 + 11 * x - 6, x))
print(sp.dsolve(f(t).diff(t, 2) + 3 * f(t).diff(t) + 2 * f(t), f(t)))
print(sp.factor(sp.summation(k**4, (k, 1, n))), sp.factorint(2**64 + 1), sp.N(sp.pi * sp.sqrt(2), 50))
matrix = sp.Matrix([[2, 1, 0], [1, 3, 1], [0, 1, 2]])
print(sorted(matrix.eigenvals()), (matrix - x * sp.eye(3)).inv().applyfunc(sp.factor))
print(sp.groebner([x**2 + y * z - 2, y**2 + x * z - 3, x * y + z**2 - 5], x, y, z, order="grevlex"))
print(sp.latex(sp.Integral(sp.sqrt(1 / x), x)), sp.pretty(sp.Sum(1 / k**2, (k, 1, n)), use_unicode=False), sep="\n")
