"""Exact arithmetic on closed intervals of real numbers, whose ends may be infinite."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import inf

End = Fraction | float
"""A float only where it is infinite."""

_MOST_BITS = 480


@dataclass(frozen=True)
class Interval:
    low: End
    high: End

    @classmethod
    def around(cls, ends: Iterable[End]) -> "Interval":
        """One that holds them all. Ends with very many digits are moved outwards."""
        ordered = sorted(ends)
        return cls(_below(ordered[0]), -_below(-ordered[-1]))

    @property
    def negative(self) -> bool:
        return self.high < 0

    @property
    def non_negative(self) -> bool:
        return self.low >= 0

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval.around([self.low + other.low, self.high + other.high])

    def __mul__(self, other: "Interval") -> "Interval":
        return Interval.around(
            a * b if a and b else Fraction(0)
            for a in (self.low, self.high)
            for b in (other.low, other.high)
        )

    def inverse(self) -> "Interval":
        """In EasyCrypt the inverse of 0 is 0."""
        if self.low > 0 or self.negative:
            ends = (self.low, self.high)
            return Interval.around(1 / x if isinstance(x, Fraction) else Fraction(0) for x in ends)
        return Interval(-inf if self.low < 0 else Fraction(0), inf if self.high else Fraction(0))

    def power(self, exponent: "Interval") -> "Interval":
        n = exponent.low
        if n != exponent.high or not -_MOST_BITS <= n <= _MOST_BITS or not n or n != int(n):
            return NON_NEGATIVE if self.non_negative else ANY
        ends = [end ** abs(int(n)) for end in (self.low, self.high)]
        result = Interval.around([*ends, Fraction(0)] if self.low < 0 < self.high else ends)
        return result if n > 0 else result.inverse()


def _below(end: End) -> End:
    """The end itself, or a shorter number below it."""
    if not isinstance(end, Fraction):
        return end
    if max(end.numerator.bit_length(), end.denominator.bit_length()) <= _MOST_BITS:
        return end
    least = Fraction(1, 2 ** (_MOST_BITS - 1))
    steps = (1 / least, Fraction(1), least, Fraction(0), -least, Fraction(-1), -1 / least)
    return next((step for step in steps if step <= end), -inf)


def exactly(number: Fraction | int) -> Interval:
    return Interval.around([Fraction(number)])


def hull(intervals: Iterable[Interval]) -> Interval:
    return Interval.around(end for one in intervals for end in (one.low, one.high))


ANY = Interval(-inf, inf)
NON_NEGATIVE = Interval(Fraction(0), inf)
PROBABILITY = Interval(Fraction(0), Fraction(1))
