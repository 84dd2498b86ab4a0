"""Normal, exponential and gamma draws from uniform ones, by the algorithms that R names.

A rejection method takes a varying count of uniform numbers, so a draw's place in the stream is
known only once the draw before it is done. To use NumPy all the same, `Lookahead` works out the
draw that would start at every position, and where it would end. What is left for Python's own
loop is to hop from each end to the next.

References
----------
Wichura, M. J. (1988). Algorithm AS 241: the percentage points of the normal distribution. Applied
Statistics 37, 477-484.

Ahrens, J. H. and Dieter, U. (1972). Computer methods for sampling from the exponential and normal
distributions. Communications of the ACM 15, 873-882. Algorithm SA.

Ahrens, J. H. and Dieter, U. (1974). Computer methods for sampling from gamma, beta, Poisson and
binomial distributions. Computing 12, 223-246. Algorithm GS.

Ahrens, J. H. and Dieter, U. (1982). Generating gamma variates by a modified rejection technique.
Communications of the ACM 25, 47-54. Algorithm GD.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

# Numerators and denominators of AS 241, highest power first. Tails below 1.4e-11 are rare
# enough to be left to the standard library, which has the same algorithm for one number.
# fmt: off
_CENTRE = (
    (2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
     4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
     1.3314166789178437745e2, 3.3871328727963666080e0),
    (5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
     2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
     4.2313330701600911252e1, 1.0),
)
_TAIL = (
    (7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258e0, 3.64784832476320460504e0, 5.76949722146069140550e0,
     4.63033784615654529590e0, 1.42343711074968357734e0),
    (1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940e0,
     2.05319162663775882187e0, 1.0),
)
# fmt: on
#: SA's q(k), the sum of ln(2)^i / i! for i up to k. The last is 1 to the precision of a double.
_SA_SUMS = np.cumsum([math.log(2) ** i / math.factorial(i) for i in range(1, 17)])
#: Multiples of ln(2), rounded as they are when SA adds one at a time.
_SA_STEPS = np.append(0, np.cumsum(np.full(40, math.log(2))))
#: GD's polynomials for q0 in 1 / shape and for the quotient in v, highest power first. Other
#: implementations give 2.4511e-4 a minus sign. R's draws show that it has none.
_GD_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669, 0)
_GD_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333, 0)
#: Below this t, GD's double exponential hat proposes nothing that could be accepted.
_GD_LOWEST = -0.71874483771719


def normal_quantile(coarse: Floats, fine: Floats) -> Floats:
    """The normal draw from two uniform ones, of which the first gives the leading 27 bits."""
    p = (np.floor(coarse * 2**27) + fine) / 2**27
    q = p - 0.5
    r = 0.180625 - q * q
    quantiles = q * _polynomial(_CENTRE[0], r) / _polynomial(_CENTRE[1], r)
    tails = np.flatnonzero(np.abs(q) > 0.425)
    r = np.sqrt(-np.log(np.minimum(p[tails], 1 - p[tails])))
    sizes = _polynomial(_TAIL[0], r - 1.6) / _polynomial(_TAIL[1], r - 1.6)
    quantiles[tails] = np.copysign(sizes, q[tails])
    for i in tails[r > 5]:
        quantiles[i] = NormalDist().inv_cdf(p[i])
    return quantiles


class Draws(NamedTuple):
    """For each position of the stream, the draw that starts there and the position after it."""

    values: Floats
    ends: NDArray[np.intp]


class Lookahead:
    """The draws that can start at the first `size` of some uniform numbers."""

    #: The numbers needed beyond `size`. A draw takes more less often than 1 in 1e30.
    MARGIN = 512

    def __init__(self, uniforms: Floats, size: int) -> None:
        self.uniforms, self.size = uniforms, size
        self.exponentials = _exponentials(uniforms)
        self._gammas: dict[float, Draws] = {}

    def gammas(self, shape: float, position: int, most: int) -> tuple[Floats | list[float], int]:
        """Successive draws from `position` on, until `most` or `size`, and the next position."""
        if shape < 1:
            value, position = self._small_gamma(shape, position)
            return [value], position
        if shape not in self._gammas:
            self._gammas[shape] = _LargeGamma(shape).draws(self)
        return self.follow(self._gammas[shape], position, most)

    def follow(self, draws: Draws, position: int, most: int) -> tuple[Floats, int]:
        """Successive `draws` from `position` on, until `most` or `size`, and the next position."""
        ends, size, starts = draws.ends.data, self.size, []
        for _ in range(most):
            if position >= size:
                break
            starts.append(position)
            position = ends[position]
        return draws.values.take(starts), position

    def _small_gamma(self, shape: float, position: int) -> tuple[float, int]:
        """Algorithm GS, which compares an exponential draw with minus the log of the quotient."""
        b = 1 + math.exp(-1) * shape
        values, ends = self.exponentials
        while True:
            p = b * self.uniforms.item(position)
            if p < 1:
                x = barrier = math.exp(math.log(p) / shape)
            else:
                x = -math.log((b - p) / shape)
                barrier = (1 - shape) * math.log(x)
            exponential, position = values.item(position + 1), ends.item(position + 1)
            if exponential >= barrier:
                return x, position


def _exponentials(uniforms: Floats) -> Draws:
    """Algorithm SA at each position but the last few, where it could run out of numbers."""
    size = len(uniforms) - len(_SA_SUMS)
    # SA doubles u until it exceeds 1. A power of 2 needs one doubling more than its exponent says.
    mantissas, exponents = np.frexp(uniforms[:size])
    powers = np.flatnonzero(mantissas == 0.5)
    mantissas[powers], exponents[powers] = 1, exponents[powers] - 1
    whole, rest = _SA_STEPS.take(-exponents), 2 * mantissas - 1
    values, ends = whole + rest, np.arange(1, size + 1)
    starts = np.flatnonzero(rest > _SA_SUMS[0])
    least = uniforms[starts + 1]
    for count in range(2, len(_SA_SUMS) + 1):
        least = np.minimum(least, uniforms[starts + count])
        values[starts], ends[starts] = whole[starts] + least * _SA_SUMS[0], starts + count + 1
        further = np.flatnonzero(rest[starts] > _SA_SUMS[count - 1])
        starts, least = starts[further], least[further]
        if not len(starts):
            break
    return Draws(values, ends)


class _LargeGamma:
    """Algorithm GD, for a shape of 1 or more, in the paper's letters. A draw is (s + t / 2)^2."""

    def __init__(self, shape: float) -> None:
        self.s2 = shape - 0.5
        self.s = s = math.sqrt(self.s2)
        self.d = 5.656854 - 12 * s
        self.q0 = float(_polynomial(_GD_Q, np.array([1 / shape]))[0])
        if shape <= 3.686:
            self.b, self.sigma = 0.463 + s + 0.178 * self.s2, 1.235
            self.c = 0.195 / s - 0.079 + 0.16 * s
        elif shape <= 13.022:
            self.b, self.sigma = 1.654 + 0.0076 * self.s2, 1.68 / s + 0.275
            self.c = 0.062 / s + 0.024
        else:
            self.b, self.sigma, self.c = 1.77, 0.75, 0.1515 / s

    def draws(self, ahead: Lookahead) -> Draws:
        uniforms, exponentials, size = ahead.uniforms, ahead.exponentials, ahead.size
        t = normal_quantile(uniforms[:size], uniforms[1 : size + 1])
        # Steps 2 and 3: a t of 0 or more is accepted at once, and most others by a squeeze.
        negative, u = t < 0, uniforms[2 : size + 2]
        ends = np.arange(2, size + 2) + negative
        doubtful = np.flatnonzero(negative & (self.d * u > t * t * t))
        # Steps 5 to 7: the quotient decides, where the draw's root is positive.
        possible = self.s + 0.5 * t[doubtful] > 0
        tested = doubtful[possible]
        possible[possible] = np.log(1 - u[tested]) <= self._log_quotient(t[tested])
        # Steps 8 to 11: propose from a double exponential until one is accepted.
        pending = doubtful[~possible]
        while len(pending):
            e, after = exponentials.values[ends[pending]], exponentials.ends[ends[pending]]
            u = 2 * uniforms[after] - 1
            t[pending] = proposed = self.b + np.copysign(self.sigma * e, u)
            ends[pending] = after + 1
            q = self._log_quotient(np.maximum(proposed, _GD_LOWEST))
            fits = self.c * np.abs(u) <= np.expm1(q) * np.exp(e - 0.5 * proposed * proposed)
            pending = pending[~(fits & (q > 0) & (proposed >= _GD_LOWEST))]
        return Draws(np.square(self.s + 0.5 * t), ends)

    def _log_quotient(self, t: Floats) -> Floats:
        v = t / (2 * self.s)
        series = self.q0 + 0.5 * t * t * _polynomial(_GD_A, v)
        closed = self.q0 - self.s * t + 0.25 * t * t + 2 * self.s2 * np.log(1 + v)
        return np.where(np.abs(v) <= 0.25, series, closed)


def _polynomial(coefficients: Sequence[float], x: Floats) -> Floats:
    """Horner's rule in place, which is twice as fast as ``numpy.polyval``."""
    value = coefficients[0] * x + coefficients[1]
    for coefficient in coefficients[2:]:
        value *= x
        value += coefficient
    return value
