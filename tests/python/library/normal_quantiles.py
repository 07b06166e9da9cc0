from _statistics import _normal_dist_inv_cdf

for p in 1e-300, 1e-12, 0.01, 0.075, 0.3, 0.5, 0.9, 0.99, 1 - 1e-15:
    print(p, f"{_normal_dist_inv_cdf(p, 10, 2):.13g}")
try:
    _normal_dist_inv_cdf(1, 0, 1)
except ValueError as error:
    print(error)
