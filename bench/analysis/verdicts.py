"""What an interval of new time ÷ old time says, for `check` and `compare` alike."""

import math

from .statistics import Interval


def by_time(ratio: Interval, threshold: float, tolerance: float | None = None) -> str:
    """`ratio` is in logarithms. It is the `same` only if it is known well enough: to within the
    threshold, or, given a `tolerance`, to lie within that of 1."""
    bar = math.log1p(threshold)
    if ratio.low > 0 and ratio.middle > bar:
        return "slower"
    if ratio.high < 0 and ratio.middle < -bar:
        return "faster"
    if tolerance is None:
        return "same" if ratio.high - ratio.middle <= bar else "unsure"
    return "same" if max(ratio.high, -ratio.low) < math.log1p(tolerance) else "unsure"
