"""The numbers by which the native part of `decimal` knows conditions and kinds of number."""

INVALID = 1 << 0
DIVISION_BY_ZERO = 1 << 2
OVERFLOW = 1 << 3
UNDERFLOW = 1 << 4
SUBNORMAL = 1 << 5
INEXACT = 1 << 6
ROUNDED = 1 << 7
CLAMPED = 1 << 8
DIVISION_IMPOSSIBLE = 1 << 10

FINITE, INFINITE, QUIET_NAN, SIGNALING_NAN = range(4)
