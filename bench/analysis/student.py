"""Student's t distribution, with the standard library alone."""

import functools
import math
import statistics

_NORMAL_FROM = 1e6  # degrees of freedom past which t is the normal distribution to six digits


@functools.lru_cache(maxsize=1024)
def t_quantile(p: float, degrees: float) -> float:
    """The value that a t variable stays below with probability `p`. `degrees` may be fractional."""
    if not (0 < p < 1 and degrees > 0):
        raise ValueError(f"no t quantile at p={p} with {degrees} degrees of freedom")
    if degrees > _NORMAL_FROM or p == 0.5:
        return statistics.NormalDist().inv_cdf(p)
    tail = min(p, 1 - p)
    low, high = 0.0, 1.0
    while _tail(high, degrees) > tail:
        low, high = high, 2 * high
    for _ in range(34):
        middle = (low + high) / 2
        low, high = (middle, high) if _tail(middle, degrees) > tail else (low, middle)
    return math.copysign(high, p - 0.5)


def _tail(t: float, degrees: float) -> float:
    """The probability of a value above a positive `t`."""
    x, rest = degrees / (degrees + t * t), t * t / (degrees + t * t)
    a, b = degrees / 2, 0.5
    if x < (a + 1) / (a + b + 2):  # where the continued fraction converges quickly
        return _incomplete_beta(x, rest, a, b) / 2
    return (1 - _incomplete_beta(rest, x, b, a)) / 2


def _incomplete_beta(x: float, rest: float, a: float, b: float) -> float:
    """The regularised incomplete beta function as a continued fraction. `rest` is 1 - x."""
    if x == 0:
        return 0.0
    fraction = 1.0
    for m in range(min(100, 10 + int(3 * math.sqrt(a + b))), -1, -1):  # it converges as √(a + b)
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log(rest) - log_beta) / (a * fraction)
