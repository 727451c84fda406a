"""Is a lead in cost more than luck? The sampler and the report both ask here.

One seed is one draw, however many instances and repeats it serves, since a seed may favour the same
rival on all of them.
"""

from typing import NamedTuple

import numpy as np

from .statistics import Array, margin

FEWEST_SEEDS = 6  # one rival wins all of five by chance once in 16 times
UNANIMOUS_SEEDS = 8  # to win all of these is clear, however the margins scatter
TAIL = 0.004  # the sampler looks several times, and time has its own chance to err
EQUAL = 1e-9  # costs that differ by less were only summed in another order


class Leads(NamedTuple):
    """`[a, b]` says how `a` fares against `b`."""

    gap: Array  # a's cost over b's, as a mean over the instances; NaN if they shared no seed
    clear: Array
    few: Array  # does luck play a part, with too few seeds to allow for it?


def leads(costs: Array, instance: Array, seed: Array, varies: Array) -> Leads:
    """`costs` has a line for each `instance` and `seed`, both numbered from 0, and a column for
    each rival, with NaN for no answer. `varies` says for each instance and rival if luck counts."""
    by_instance, by_seed = _Groups(instance), _Groups(seed)
    found = []
    for a in range(costs.shape[1]):
        met = ~np.isnan(gaps := costs[:, [a]] - costs)
        gaps = np.where(abs(gaps) > EQUAL, gaps, 0)
        tries = by_instance.sums(met)
        means = by_instance.sums(gaps) / np.fmax(tries, 1)
        lucky = (varies[:, [a]] | varies) & (tries > 0)
        drawn = lucky & (tries >= FEWEST_SEEDS)
        total, counted = means.sum(axis=0), (means * (drawn | ~lucky)).sum(axis=0)

        weights = (met & drawn[instance]) / np.fmax(tries, 1)[instance]
        shares = by_seed.sums((gaps - means[instance]) * weights)
        seeds = np.where(drawn, tries, max(len(costs), 2)).min(axis=0)
        reach = margin(np.sqrt((shares**2).sum(axis=0) * seeds / (seeds - 1)), seeds - 1, TAIL)
        signs = np.sign(by_seed.sums(gaps * weights))
        differing, net = abs(signs).sum(axis=0), signs.sum(axis=0)
        clear = (abs(counted) > reach) & ((differing == 0) | (differing >= FEWEST_SEEDS))
        clear |= (net * np.sign(total) == differing) & (differing >= UNANIMOUS_SEEDS)
        instances = (tries > 0).sum(axis=0)
        gap = total / np.where(instances, instances, np.nan)
        found.append((gap, clear & (counted * total > 0), lucky.any(axis=0) & ~drawn.any(axis=0)))
    return Leads(*map(np.array, zip(*found, strict=True)))


class _Groups:
    def __init__(self, codes: Array) -> None:
        self._order = codes.argsort(kind="stable")
        self._starts = np.flatnonzero(np.diff(codes[self._order], prepend=-1))

    def sums(self, values: Array) -> Array:
        return np.add.reduceat(values[self._order].astype(float), self._starts)
