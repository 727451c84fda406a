"""Every pair of solvers, held against each other on the instances that both took on.

The one that answered more of them is ahead. If they are level, the better score is ahead where
games were played, then the lower cost, then the lower geometric mean of times. A lead that luck
could explain is not `clear`, unless a later measure is clearly on the same side. Time
backs a lead in cost only over enough seeds, and by a wide margin.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import comparison, luck, turns
from .cases import OUTCOMES, variances
from .statistics import Array, margin_of_sum

MAX_MEETINGS = 2_000_000  # past this, a field is paired with its fastest few, and through them
CLEAR_SUCCESS = 2.1  # standard errors; with few tries, 1.96 errs more often than once in 20
WIDE_LEAD = 1.25


@dataclass
class Duels:
    """`[a, b]` says how `a` fares against `b`."""

    solvers: list[str]
    shared: Array  # instances that both took on
    success: Array  # a's success rate on them
    timed: Array  # instances on which their times and costs are compared
    cost: Array  # a's mean cost on them
    log_ratio: Array  # of a's time to b's
    half_width: Array
    ahead: Array  # positive where a is ahead
    clear: Array  # is the lead more than chance?
    basis: Array  # "success", "score", "cost" or "time"
    few_seeds: Array  # too few to allow for the luck in their costs


def duels(cases: pd.DataFrame, baseline: str | None = None) -> Duels:
    field = _Field(cases, baseline)
    entered = cases["success"].notna()
    shared = field.sums(1, entered)
    success = field.sums(cases["success"], entered) / np.maximum(shared, 1)
    timed, log_ratio, half_width = field.times()
    cost, by_cost = field.costs()
    is_wide = ~by_cost.few & (abs(log_ratio) - half_width > np.log(WIDE_LEAD))
    measures = {
        "success": (success - success.T, field.clear_success()),
        "score": field.scores(),
        "cost": (-by_cost.gap, by_cost.clear),
        "time": (
            -log_ratio,
            abs(log_ratio) > np.maximum(half_width, np.log(comparison.LEAST_LEAD)),
        ),
    }
    ahead, clear = np.zeros_like(shared), np.zeros_like(shared, bool)
    basis = np.full(shared.shape, "time", object)
    for name, (lead, sure) in measures.items():
        differs = abs(lead) > luck.EQUAL
        first = differs & (ahead == 0)
        backs = differs & sure & ~clear & (ahead * lead > 0) & (basis != "score")
        backs &= (basis != "cost") | is_wide
        basis[first | backs] = name
        ahead, clear = np.where(first, lead, ahead), clear | (first & sure) | backs
    measured = shared, success, timed, cost, log_ratio, half_width
    return Duels(field.solvers, *measured, ahead, clear, basis, by_cost.few)


class _Field:
    """Cases laid out by instance and solver, so that sums over each pair's are products."""

    def __init__(self, cases: pd.DataFrame, baseline: str | None) -> None:
        self.cases, self.baseline = cases, baseline
        self.solver, solvers = pd.factorize(cases["solver"])
        self.instance, instances = pd.factorize(cases["instance"])
        self.solvers, self.shape = list(solvers), (len(instances), len(solvers))
        self.full = (cases["success"] == 1).to_numpy()

    def grid(self, values: Any) -> Array:
        table = np.zeros(self.shape)
        table[self.instance, self.solver] = np.nan_to_num(np.asarray(values, dtype=float))
        return table

    def ever(self, values: Any) -> Array:
        return np.asarray(self.grid(values).any(axis=0))

    def sums(self, values: Any, where: Any) -> Array:
        """For each pair, the sum of a's values over the instances where both qualify."""
        return (self.grid(values) * self.grid(where)).T @ self.grid(where)

    def clear_success(self) -> Array:
        """Cochran, Mantel and Haenszel's test, in which only a failure by chance is in doubt."""
        cases = self.cases
        by_chance = cases["chancy"] & ~self.full & ~cases["status"].isin(["wrong", "error"])
        tries, rate, luck = map(self.grid, (cases["seeds"], cases["success"], by_chance))
        answers, chancy = self.ever(cases["success"]), self.ever(cases["chancy"])
        telling = ((tries > 0) & (rate < 1)).any(axis=1)
        tries, rate, luck = tries[telling], rate[telling], luck[telling]
        clear = np.zeros((len(self.solvers),) * 2, bool)
        for a in range(len(self.solvers)):
            own_tries, own_rate = tries[:, [a]], rate[:, [a]]
            met, both = own_tries * tries > 0, np.fmax(own_tries + tries, 2)
            pooled = (own_tries * own_rate + tries * rate) / both
            variance = pooled * (1 - pooled) * both**2 / (both - 1) / np.fmax(own_tries * tries, 1)
            error = np.sqrt((variance * met * (luck[:, [a]] + luck > 0)).sum(axis=0))
            clear[a] = abs(((own_rate - rate) * met).sum(axis=0)) > CLEAR_SUCCESS * error
        # It takes no luck to beat a solver that answers nothing, unless one's own answers did.
        outclassed = ~answers[:, None] & ~chancy
        return clear | outclassed | outclassed.T

    def scores(self) -> tuple[Array, Array]:
        played = self.cases["wins"].notna()
        wins, draws, losses = (self.sums(self.cases[name], played) for name in OUTCOMES)
        games = np.maximum(wins + draws + losses, 1)
        score = (wins - losses) / games
        variance = np.maximum((wins + losses) / games - score**2, 0) / games
        return score - score.T, abs(score - score.T) > 1.96 * np.sqrt(variance + variance.T)

    def times(self) -> tuple[Array, Array, Array]:
        terms = variances(self.cases)
        count, (centre, variance, doubt) = self._means(
            self.cases["centre"], terms["variance"], terms["doubt"]
        )
        apart = centre - centre.T, (variance + variance.T) / count, (doubt + doubt.T) / count**3
        gap, variance, doubt = self._paired(count, np.array(apart))
        return np.nan_to_num(count), gap, margin_of_sum(variance, doubt)

    def costs(self) -> tuple[Array, luck.Leads]:
        """Instances weigh alike, since a cost is taken as a share of the best one there. It is
        exact, unless that of one of the two solvers varies."""
        cost, by_instance = self.cases["cost"], self.cases["cost"].groupby(self.instance)
        best = by_instance.transform("min").abs()
        scale = best.where(best > 0, by_instance.transform("max").abs()).replace(0, 1)
        _, (mean, share) = self._means(cost, cost / scale)
        varies = self.ever(self.cases["varies"] & cost.notna())
        certain = ~(varies[:, None] | varies)
        if certain.all():
            return mean, luck.Leads(share - share.T, certain, ~certain)
        seeds = self.cases["costs"].tolist()
        line = np.repeat(np.arange(len(seeds)), [*map(len, seeds)])
        seed = pd.factorize(np.array([name for own in seeds for name in own]))[0]
        costed, instance = np.unique(self.instance[line], return_inverse=True)
        draws, draw = np.unique([instance, seed], axis=1, return_inverse=True)
        table = np.full((draws.shape[1], len(self.solvers)), np.nan)
        drawn = np.array([each for own in seeds for each in own.values()])
        table[draw, self.solver[line]] = drawn / scale.to_numpy()[line]
        found = luck.leads(table, draws[0], draws[1], self.grid(self.cases["varies"])[costed] > 0)
        gap = np.where(certain | np.isnan(found.gap), share - share.T, found.gap)
        return mean, luck.Leads(gap, certain | found.clear, found.few)

    def _means(self, *columns: "pd.Series[float]") -> tuple[Array, list[Array]]:
        """Over the instances where both have the first column. A figure from only the lucky
        seeds flatters, so it is used only where there is no other."""
        some = columns[0].notna().to_numpy()
        has_full = self.sums(1, some & self.full) > 0
        count, *totals = (
            np.where(has_full, self.sums(values, some & self.full), self.sums(values, some))
            for values in (1, *columns)
        )
        count = np.where(count > 0, count, np.nan)
        return count, [total / count for total in totals]

    def _paired(self, count: Array, apart: Array) -> Array:
        """The gap, its variance and its doubt: from turns taken together; else, as for batches,
        through a rival with which both took turns; else from `apart`."""
        if np.isnan(count).all():
            return apart
        full = self.full & self.cases["centre"].notna().to_numpy()
        anchors = self._anchors()
        met = turns.meetings(self.cases["turns"], np.isin(self.solver, anchors))
        a, b = self.solver[met["a"]], self.solver[met["b"]]
        counts = (full[met["a"]] & full[met["b"]]) | (self.sums(1, full) == 0)[a, b]
        if not counts.any():
            return apart
        met, a, b = {name: each[counts] for name, each in met.items()}, a[counts], b[counts]
        gaps = met["gap"] * np.sign(b - a)
        size = len(self.solvers)
        pairs, duel = np.unique(np.minimum(a, b) * size + np.maximum(a, b), return_inverse=True)
        place = self.instance[met["a"]], met["seed"], met["worker"], met["round"]
        found = comparison.estimate(gaps, duel, *place)

        first, second = np.divmod(pairs, size)
        direct = np.full(apart.shape, np.nan)
        whole = np.where(found.instances == count[first, second], found[:3], np.nan)
        direct[:, first, second], direct[:, second, first] = whole, whole * _REVERSED
        hub = anchors[0]
        through = direct[:, :, [hub]] + direct[:, [hub], :]
        through[:, (count != count[:, [hub]]) | (count != count[[hub], :])] = np.nan
        through[:, np.eye(size, dtype=bool)] = np.nan
        return np.where(np.isnan(direct), np.where(np.isnan(through), apart, through), direct)

    def _anchors(self) -> Array:
        """The solvers that every other is paired with. The first has taken the most turns."""
        taken = np.bincount(self.solver, turns.counts(self.cases["turns"]))
        values = self.cases["centre"].groupby(self.instance).rank(pct=True).fillna(2)
        best = np.argsort(np.bincount(self.solver, values) / np.bincount(self.solver))
        named = [n for n, name in enumerate(self.solvers) if name == self.baseline]
        room = max(1, int(MAX_MEETINGS / max(taken.sum(), 1)))
        return np.array([taken.argmax(), *named, *best[:room]])


_REVERSED = np.array([[-1], [1], [1]])  # a gap changes its sign, and its variance and doubt do not
