"""Tabulates special functions, integrals and roots to many digits."""

from mpmath import mp

mp.dps = 50
for step in range(1, 40):
    x = mp.mpf(step) / 4
    print(x, mp.gamma(x), mp.besselj(1, x), mp.erf(x / 5), mp.zeta(x + 1), mp.hyp2f1(1, 0.5, 2.5, -x), mp.lambertw(x))
print(mp.quad(lambda x: mp.exp(-(x**2)) * mp.cos(x), [0, 2, 10]), mp.quad(lambda x: mp.log(x) / (1 + x), [0, 1]))
print(mp.nsum(lambda k: 1 / k**3, [1, mp.inf]), mp.findroot(lambda x: mp.cos(x) - x, 1), mp.zetazero(3))
print(mp.polyroots([1, -3, 0, 2, 7, -1], maxsteps=100), mp.taylor(mp.tan, 0.5, 6))
hilbert = mp.hilbert(14)
print(mp.det(hilbert), mp.lu_solve(hilbert, mp.ones(14, 1)).T, mp.eigsy(hilbert, eigvals_only=True)[0])
print(mp.pslq([mp.pi, mp.acot(5), mp.acot(239)]), mp.odefun(lambda x, y: x - y, 0, 1)(2))
mp.dps = 3000
print(+mp.pi, mp.exp(mp.sqrt(2)), mp.log(3), +mp.euler)
