"""From paired samples to a verdict. Pure arithmetic on logarithms of new time ÷ old time.

Each process has a bias of its own that no number of samples removes. So a pair of workers
gives one reading, and the interval is over the readings.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from ..analysis.student import t_quantile

FALSE_ALARM_RATE = 0.002  # of a whole check, however many cases it has
WALL_THRESHOLD = 0.10  # wall time is noisier, and is there for sleeps and lost threads


class Reading(NamedTuple):
    """One pair of workers on one case."""

    cpu: float
    wall: float


class Interval(NamedTuple):
    middle: float
    low: float
    high: float


class Judgement(NamedTuple):
    verdict: str
    interval: Interval
    by_wall: bool = False
    marginal: bool = False  # slower, but perhaps by less than the threshold


def read(old: Sequence[tuple[float, float]], new: Sequence[tuple[float, float]]) -> Reading:
    """A reading from paired (CPU, wall) seconds.

    Wall time is taken at its least, in the samples that no other process cut into.
    """
    cpu = statistics.median(_log_ratio(n[0], o[0]) for o, n in zip(old, new, strict=True))
    return Reading(cpu, _log_ratio(min(n[1] for n in new), min(o[1] for o in old)))


def _log_ratio(new: float, old: float) -> float:
    return math.log(max(new, 1e-9) / max(old, 1e-9))


def tail_chance(cases: int) -> float:
    """The chance that one measuring may wrongly say `slower`.

    An alarm needs two independent measurings to agree, and each case has two clocks.
    """
    return min(0.025, math.sqrt(FALSE_ALARM_RATE / (2 * cases)))


def interval(values: Sequence[float], tail: float) -> Interval:
    """A t interval around a trimmed mean, since a busy machine gives a few wild readings."""
    cut = len(values) // 6  # from each end
    kept = sorted(values)[cut : len(values) - cut]
    winsorized = [kept[0]] * cut + kept + [kept[-1]] * cut
    squares = statistics.pvariance(winsorized) * len(values)
    error = math.sqrt(squares / (len(kept) * (len(kept) - 1)))
    middle, reach = statistics.fmean(kept), t_quantile(1 - tail, len(kept) - 1) * error
    return Interval(middle, middle - reach, middle + reach)


def judge(readings: Sequence[Reading], threshold: float, cases: int) -> Judgement:
    tail = tail_chance(cases)
    cpu, wall = (interval(values, tail) for values in zip(*readings, strict=True))
    bar, wall_bar = math.log1p(threshold), math.log1p(max(threshold, WALL_THRESHOLD))
    if cpu.low > 0 and cpu.middle > bar:
        return Judgement("slower", cpu, marginal=cpu.low <= bar)
    if wall.middle > wall_bar:
        return Judgement("slower" if wall.low > 0 else "unsure", wall, by_wall=True)
    if cpu.high < 0 and cpu.middle < -bar:
        return Judgement("faster", cpu)
    narrow = cpu.high - cpu.middle <= bar
    return Judgement("same" if narrow else "unsure", cpu)
