"""The estimates and intervals under the report, the sampler and the speed check.

Times come as logarithms, where a ratio is a difference. An estimate has a centre, a standard
`error`, and that error's `degrees` of freedom. Nothing here needs pandas.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, Any]

TRIM = 0.2  # this share of the values, at each end, is pulled in before spread is measured
# One sample shows no spread. Comparisons allow it 10%, so that a gulf can still be called.
LONE_ERROR, LONE_DEGREES = 0.1, 10
_MAX_DEGREES = 100  # t hardly changes from here on


class Interval(NamedTuple):
    middle: float
    low: float
    high: float


class Trimmed(NamedTuple):
    """For each group of values. The `error` is NaN for a group of one."""

    size: Array
    median: Array
    mean: Array
    error: Array
    degrees: Array
    shares: Array  # for each value; their squares add up to the square of its group's error


def trimmed(values: Array, groups: Array, trim: float | Array = TRIM) -> Trimmed:
    """Each group's trimmed mean and Yuen's error for it, which a few wild values do not inflate.

    `groups` numbers them from 0, and leaves no number out.
    """
    size = np.bincount(groups)
    start, cut = np.cumsum(size) - size, (size * trim + 1e-9).astype(int)
    ordered, kept = _sorted_in_groups(values, groups), size - 2 * cut
    least, most = ordered[start + cut], ordered[start + size - 1 - cut]
    pulled_in = values.clip(least[groups], most[groups])
    total = np.bincount(groups, pulled_in)
    shares = (pulled_in - (total / size)[groups]) / np.sqrt(np.fmax(kept * (kept - 1), 1))[groups]
    return Trimmed(
        size=size,
        median=(ordered[start + (size - 1) // 2] + ordered[start + size // 2]) / 2,
        mean=(total - cut * (least + most)) / kept,
        error=np.where(kept > 1, np.sqrt(np.bincount(groups, shares**2)), np.nan),
        degrees=kept - 1,
        shares=shares,
    )


def _sorted_in_groups(values: Array, groups: Array) -> Array:
    """Two plain sorts are several times as quick as `lexsort`."""
    by_value, count = values.argsort(), max(len(values), 1)
    places = np.sort(groups[by_value] * count + np.arange(len(values))) % count
    return values[by_value[places]]


@functools.cache
def t_quantile(p: float, degrees: int) -> float:
    """The value that Student's t stays below with probability `p`.

    With t = √degrees · tan(angle), the chance of lying within ±t is a finite series in the angle.
    """
    low, high, odd = 0.0, math.pi / 2, degrees % 2
    for _ in range(52):
        angle = (low + high) / 2
        series, term = 0.0, math.sin(angle) * math.cos(angle) ** odd
        for power in range(odd + 2, degrees + 1, 2):
            series, term = series + term, term * math.cos(angle) ** 2 * (power - 1) / power
        within = (angle + series) * 2 / math.pi if odd else series
        low, high = (angle, high) if within < abs(2 * p - 1) else (low, angle)
    return math.copysign(math.sqrt(degrees) * math.tan(low), p - 0.5)


def median_error(found: Trimmed) -> Array:
    """Yuen's error, widened by the median's lower efficiency."""
    return found.error * np.where(found.size > 2, math.sqrt(math.pi / 2), 1)


def margin(error: Any, degrees: Any, tail: float = 0.025) -> Any:
    """Half the width of the interval, for numbers or arrays."""
    whole = np.clip(np.nan_to_num(np.asarray(degrees, float) + 1e-6, nan=1), 1, _MAX_DEGREES)
    distinct, places = np.unique(whole.astype(int), return_inverse=True)
    quantiles = np.array([t_quantile(1 - tail, int(each)) for each in distinct])
    return np.minimum(error * quantiles[places].reshape(whole.shape), 50)  # exp() stays finite


def variances(error: Any, degrees: Any) -> tuple[Any, Any]:
    """The two terms that add up when estimates do: the variance, and the doubt about it."""
    lone = np.isnan(error)
    variance = np.where(lone, LONE_ERROR, error) ** 2
    return variance, variance**2 / np.where(lone, LONE_DEGREES, degrees)


def margin_of_sum(variance: Any, doubt: Any, tail: float = 0.025) -> Any:
    """The margin of a sum of independent estimates, with Welch and Satterthwaite's degrees."""
    return margin(np.sqrt(variance), variance**2 / np.maximum(doubt, 1e-300), tail)


def wilson(share: float, tries: int) -> Interval:
    """The 95% interval of a success rate."""
    pull = 1.96**2 / tries
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Interval(share, max(0, middle - reach), min(1, middle + reach))
