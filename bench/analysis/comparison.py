"""From samples that two rivals took in turns to the ratio of their times, and a verdict.

A machine's speed drifts, which cancels in the ratio of one round's samples. Each process also has
a bias of its own, which no number of rounds removes. So a set of workers gives one reading, the
median of its rounds, and the interval is over the readings. Where seeds differ by more than the
readings explain, the excess widens it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from . import statistics
from .statistics import Array, Interval, margin_of_sum, trimmed

LEAST_LEAD = 1.02  # a smaller ratio is too close to call, however narrow its interval
NO_WORKER = -1  # in rows that do not say which set took them
PROCESS_BIAS = 0.01  # the standard error between two processes, where only one pair was seen
WORKER_TRIM, ROUND_TRIM = 1 / 8, 1 / 4  # a set's reading is a median already
SURE_TAIL = 0.002  # the sampler looks many times, so it stops on more than the report asks for
LOOKS = 1.2  # widens the error between sets, since they are added until the race is decided
AGREEING = 1.02  # two clocks that differ by less tell the same
WORTH_FINDING = 1.04  # a tie stands once its interval rules this ratio out

Times = Mapping[tuple[int, int, int], float]  # seconds, by seed, worker and round


class Estimate(NamedTuple):
    """For each duel: the mean gap over its instances, and the terms of `margin_of_sum`."""

    centre: Array
    variance: Array
    doubt: Array
    instances: Array


def log_ratio(a: Times, b: Times, tail: float = 0.025) -> Interval:
    """Of a's time to b's on one case, over the rounds in which both took a turn."""
    return _interval(_estimate_of(*_gaps(a, b)), tail)


def total_log_ratio(a: Times, b: Times, tail: float = 0.025) -> Interval:
    """The same, of the time for all seeds together, where no other seeds are of interest."""
    turns = defaultdict(list)
    for (seed, worker, round_), seconds in a.items():
        if other := b.get((seed, worker, round_)):
            turns[seed, worker].append((seconds / other, other))
    totals: defaultdict[tuple[int, int, int], Array] = defaultdict(lambda: np.zeros(2))
    for (_, worker), pairs in turns.items():
        ratio, weight = map(median, zip(*pairs, strict=True))
        totals[0, worker, 0] += ratio * weight, weight
    after, before = ({turn: both[side] for turn, both in totals.items()} for side in (0, 1))
    return log_ratio(after, before, tail)


def clocks_agree(groups: Iterable[Sequence[tuple[float, float]]]) -> bool:
    """May CPU time, which is steadier, stand in for wall time? Each group holds the two for samples
    of the same work. Noise only adds to wall time, so the quieter samples tell."""
    ratios = (sorted(wall / max(cpu, 1e-12) for cpu, wall in group) for group in groups if group)
    return all(1 / AGREEING < each[len(each) // 4] < AGREEING for each in ratios)


def verdict(ratio: Interval, threshold: float, tolerance: float | None = None) -> str:
    """Of new time ÷ old time, in logarithms. It is the `same` if it is no slower than the threshold
    allows, and known well enough; or, given a `tolerance`, if it lies within that of 1."""
    bar = math.log1p(threshold)
    if ratio.low > 0 and ratio.middle > bar:
        return "slower"
    if ratio.high < 0 and ratio.middle < -bar:
        return "faster"
    if tolerance is not None:
        return "same" if max(ratio.high, -ratio.low) < math.log1p(tolerance) else "unsure"
    most = min(max(ratio.middle, 0) + bar, math.log1p(2 * threshold))
    return "same" if ratio.middle <= bar and ratio.high <= most else "unsure"


def is_clear(ratio: Interval) -> bool:
    """Would a report name a winner?"""
    return (ratio.low > 0 or ratio.high < 0) and abs(ratio.middle) > math.log(LEAST_LEAD)


def is_close(a: Times, b: Times) -> bool:
    """Could another set of workers change the verdict?"""
    if not a.keys() & b.keys():
        return False
    gaps, seed, worker, round_ = _gaps(a, b)
    found = _estimate_of(gaps, seed, worker, round_)
    usual = _interval(found)
    least, most = sorted([abs(usual.low), abs(usual.high)])
    won = is_clear(_interval(found, SURE_TAIL)) and least > math.log(LEAST_LEAD)
    if won or (not is_clear(usual) and most < math.log(WORTH_FINDING)):
        return False
    if _codes(seed, worker).max() < 2 * seed.max() + 1:
        return True
    # Each seed has met two sets. If it is the seeds that differ, no more sets will help.
    noise = _estimate_of(gaps - trimmed(gaps, seed).median[seed], seed, worker, round_)
    return bool(found.variance[0] < 25 * noise.variance[0])


def _interval(found: Estimate, tail: float = 0.025) -> Interval:
    middle, reach = (
        float(found.centre[0]),
        float(margin_of_sum(found.variance, found.doubt, tail)[0]),
    )
    return Interval(middle, middle - reach, middle + reach)


def _gaps(a: Times, b: Times) -> tuple[Array, Array, Array, Array]:
    turns = [turn for turn in a if turn in b]
    gaps = np.array([math.log(max(a[turn], 1e-12) / max(b[turn], 1e-12)) for turn in turns])
    codes: dict[int, int] = {}  # a seed may need all 64 bits
    seed, worker, round_ = np.array([(codes.setdefault(s, len(codes)), *t) for s, *t in turns]).T
    return gaps, seed, worker, round_


def _estimate_of(gaps: Array, seed: Array, worker: Array, round_: Array) -> Estimate:
    same = np.zeros(len(gaps), int)
    return estimate(gaps, same, same, seed, worker, round_)


def estimate(
    gaps: Array, duel: Array, instance: Array, seed: Array, worker: Array, round_: Array
) -> Estimate:
    """Many duels at once, from the gap between the two rivals in each round.

    `duel` numbers them from 0, and leaves no number out.
    """
    line = _codes(duel, instance)
    duel_of = _each(line, duel)
    one_set = np.bincount(_each(_codes(line, worker), line)) == 1
    source = np.where(one_set[line], _codes(seed, round_), worker)  # of a reading
    reading = _codes(line, source)
    cell = _codes(reading, seed)
    cells = trimmed(gaps, cell).median

    readings = _means(cells, _each(cell, reading))
    trim = np.where(one_set, ROUND_TRIM, WORKER_TRIM)
    noise = trimmed(readings, _each(reading, line), trim)
    tried = _codes(line, seed)
    luck = trimmed(trimmed(cells, _each(cell, tried)).median, _each(tried, line), trim=0)
    widening = np.where(one_set, 1, LOOKS)
    variance, doubt = statistics.variances(noise.error * widening, np.fmax(noise.degrees, 1))
    lone = np.where(noise.degrees == 0, 2, 1)  # each rival's one sample has its error
    variance, doubt = variance * lone, doubt * lone
    excess = np.fmax(luck.error**2 - variance, 0)

    def total(values: Array) -> Array:
        return np.bincount(duel_of, values)

    # Instances that were timed in the same processes share their bias, so it does not average out.
    count, group = np.bincount(duel_of), _codes(duel, source)
    together = (
        np.bincount(_each(reading, group), noise.shares * widening[_each(reading, line)]) ** 2
    )
    shared = np.fmax(np.bincount(_each(group, duel), together) - total(variance), 0)
    unseen = (PROCESS_BIAS * total(one_set & (_each(line, worker) != NO_WORKER))) ** 2
    doubts = (
        total(doubt + excess**2 / np.fmax(luck.degrees, 1))
        + shared**2 / np.fmax(total(noise.degrees) / count, 1)
        + unseen**2 / statistics.LONE_DEGREES
    )
    return Estimate(
        centre=total(np.where(excess > 0, luck.mean, noise.mean)) / count,
        variance=(total(variance + excess) + shared + unseen) / count**2,
        doubt=doubts / count.astype(float) ** 4,
        instances=count,
    )


def _codes(first: Array, second: Array) -> Array:
    """A number from 0 for each distinct pair."""
    second = second - second.min()
    keys = first * (second.max() + 1) + second
    if keys.max() < 8 * len(keys):  # so few are possible that counting beats sorting
        return np.asarray((np.cumsum(np.bincount(keys) > 0) - 1)[keys])
    return np.unique(keys, return_inverse=True)[1]


def _each(groups: Array, values: Array) -> Array:
    """For each group, the value that all its members have."""
    found = np.empty(groups.max() + 1, values.dtype)
    found[groups] = values
    return found


def _means(values: Array, groups: Array) -> Array:
    return np.bincount(groups, values) / np.bincount(groups)
