"""Who is ahead of whom, when rivals differ from case to case and some of them fail.

Two solvers are compared only on the instances that both took on. The one that answered more of
them is ahead. If they are level, the better score is ahead where games were played, and otherwise
the lower geometric mean of times. So a failure can only cost a solver its place.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .cases import variances
from .statistics import margin_of_sum

LEAST_LEAD = 1.02  # a smaller ratio is too close to call, however narrow its interval
MAX_RIVALS = 500  # every pair is compared

Matrix = np.ndarray[Any, Any]


@dataclass
class Duels:
    """Every pair of solvers. `[a, b]` says how `a` fares against `b`."""

    solvers: list[str]
    shared: Matrix  # instances that both took on
    success: Matrix  # a's success rate on them
    timed: Matrix  # instances on which their times are compared
    log_ratio: Matrix  # of a's time to b's
    half_width: Matrix
    ahead: Matrix  # positive where a is ahead
    clear: Matrix  # is the lead more than chance?
    basis: Matrix  # "success", "score" or "time"


def duels(cases: pd.DataFrame) -> Duels:
    solver, solvers = pd.factorize(cases["solver"])
    instance, instances = pd.factorize(cases["instance"])

    def grid(values: Any) -> Matrix:
        table = np.zeros((len(instances), len(solvers)))
        table[instance, solver] = np.nan_to_num(np.asarray(values, dtype=float))
        return table

    def sums(values: Any, where: Any) -> Matrix:
        """For each pair, the sum of a's values over the instances where both qualify."""
        return (grid(values) * grid(where)).T @ grid(where)

    ones, entered = np.ones(len(cases)), cases["success"].notna()
    shared = sums(ones, entered)
    success = sums(cases["success"], entered) / np.maximum(shared, 1)

    # A time over only the lucky seeds flatters, so it is used only where there is no other.
    some = cases["centre"].notna()
    full = some & (cases["success"] == 1)
    has_full = sums(ones, full) > 0
    terms = variances(cases)
    timed, centre, variance, doubt = (
        np.where(has_full, sums(values, full), sums(values, some))
        for values in (ones, cases["centre"], terms["variance"], terms["doubt"])
    )
    divisor = np.where(timed > 0, timed, np.nan)
    log_ratio = (centre - centre.T) / divisor
    half_width = margin_of_sum(variance + variance.T, doubt + doubt.T) / divisor

    played = cases["wins"].notna()
    wins, draws, losses = (sums(cases[name], played) for name in ("wins", "draws", "losses"))
    games = np.maximum(wins + draws + losses, 1)
    score = (wins - losses) / games
    score_variance = np.maximum((wins + losses) / games - score**2, 0) / games

    by_success = ~np.isclose(success, success.T)
    by_score = ~by_success & ~np.isclose(score, score.T)
    chosen = [by_success, by_score]
    clear_score = abs(score - score.T) > 1.96 * np.sqrt(score_variance + score_variance.T)
    clear_time = abs(log_ratio) > np.maximum(half_width, np.log(LEAST_LEAD))
    return Duels(
        solvers=list(solvers),
        shared=shared,
        success=success,
        timed=timed,
        log_ratio=log_ratio,
        half_width=half_width,
        ahead=np.select(chosen, [success - success.T, score - score.T], np.nan_to_num(-log_ratio)),
        clear=np.select(chosen, [True, clear_score], clear_time),
        basis=np.select(chosen, ["success", "score"], "time"),
    )


def standings(cases: pd.DataFrame) -> list[pd.DataFrame]:
    """A ranking for each field: a set of solvers linked by the instances that they shared.

    A line compares its solver with `against`, the best-placed one that it met. Solvers that are
    too close to call share a `rank`. One that gave a wrong answer is behind all that did not,
    and one that remembers answers is left out. The largest field comes first.
    """
    cases = cases[cases["success"].notna() & ~cases["remembers"]]
    cases = cases[cases["solver"].isin(cases["solver"].unique()[:MAX_RIVALS])]
    if cases.empty:
        return []
    pairs = duels(cases)
    grouped = cases.assign(wrong=cases["status"] == "wrong").groupby("solver", sort=False)
    own = grouped.agg(
        cases=("instance", "size"), success=("success", "mean"), wrong=("wrong", "any")
    )
    own = own.join(grouped[["wins", "draws", "losses"]].sum(min_count=1))
    wrong = own["wrong"].to_numpy()
    # A solver's place is how many are ahead of it, directly or through others.
    beats = (pairs.ahead > 0) & (wrong[:, None] == wrong)
    reach = _closure(beats)
    above = (reach & ~reach.T).sum(axis=0)
    tier = 2 * wrong + (own["success"].to_numpy() == 0)
    order = np.lexsort((-beats.sum(axis=1), beats.sum(axis=0), above, tier))
    linked = _closure(pairs.shared > 0).argmax(axis=0)
    fields = [
        pd.DataFrame(_lines(pairs, order[linked[order] == field], tier)).join(own, on="solver")
        for field in np.unique(linked)
    ]
    return sorted(fields, key=len, reverse=True)


def _closure(links: Matrix) -> Matrix:
    while True:
        wider = links | (links.astype(np.float32) @ links.astype(np.float32) > 0)
        if (wider == links).all():
            return links
        links = wider


def _lines(pairs: Duels, order: Matrix, tier: Matrix) -> Iterator[dict[str, Any]]:
    rank = 1
    for place, a in enumerate(order):
        first = order[rank - 1]  # of those that share the rank so far
        level = pairs.shared[a, first] and not pairs.clear[a, first] and tier[a] == tier[first]
        rank = rank if level else place + 1
        b = next((b for b in order[:place] if pairs.shared[a, b]), a)
        centre, half_width = pairs.log_ratio[a, b], pairs.half_width[a, b] * (a != b)
        yield {
            "solver": pairs.solvers[a],
            "rank": rank,
            "against": pairs.solvers[b],
            "basis": pairs.basis[a, b],
            "ahead": pairs.ahead[a, b] > 0,  # only where solvers beat each other in a circle
            "clear": pairs.clear[a, b],
            "shared": int(pairs.shared[a, b]),
            "shared_success": pairs.success[a, b],
            "their_success": pairs.success[b, a],
            "timed": int(pairs.timed[a, b]),
            "ratio": np.exp(centre),
            "low": np.exp(centre - half_width),
            "high": np.exp(centre + half_width),
        }


def twins(cases: pd.DataFrame) -> pd.DataFrame:
    """For each peer `library:name` that met our `name`: the `slower` and the `faster` of the two,
    and the `ratio` of their times with its interval."""
    peers = [name for name in cases["solver"].unique()[:MAX_RIVALS] if ":" in name]
    named = {*peers, *(peer.partition(":")[2] for peer in peers)}
    cases = cases[cases["solver"].isin(named) & cases["success"].notna() & ~cases["remembers"]]
    lines = []
    if not cases.empty:
        pairs = duels(cases)
        place = {name: n for n, name in enumerate(pairs.solvers)}
        for peer in peers:
            a, b = place.get(peer), place.get(peer.partition(":")[2])
            if a is not None and b is not None and pairs.timed[a, b]:
                a, b = (a, b) if pairs.log_ratio[a, b] > 0 else (b, a)
                ratios = np.exp(pairs.log_ratio[a, b] + pairs.half_width[a, b] * np.arange(-1, 2))
                lines.append((pairs.solvers[a], pairs.solvers[b], *ratios))
    return pd.DataFrame(lines, columns=["slower", "faster", "low", "ratio", "high"])


def head_to_head(cases: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    """The instances on which both always answered, smallest first, with b's `ratio` to a, that
    ratio's two factors, and the `winner` where there is a clear one."""
    pair = cases[cases["solver"].isin([a, b])]
    full = pair[(pair["success"] == 1) & pair["centre"].notna()]
    full = full.join(variances(full)).set_index("instance")
    first, second = full[full["solver"] == a].align(full[full["solver"] == b], "inner", axis=0)
    gap = second["centre"] - first["centre"]
    noise = margin_of_sum(first["variance"] + second["variance"], first["doubt"] + second["doubt"])
    clear = gap.abs() > np.maximum(noise, np.log(LEAST_LEAD))
    table = pd.DataFrame(
        {
            "size": first["size"],
            "ratio": np.exp(gap),
            "node_ratio": second["nodes"].where(second["nodes"] > 0)
            / first["nodes"].where(first["nodes"] > 0),
            "winner": np.select([clear & (gap > 0), clear], [a, b], ""),
        }
    )
    return table.sort_values("size", kind="stable")


def crossing(duel: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """Where one solver leads at the small sizes of a head-to-head and the other at the large, the
    lines that each won. A size counts for a solver that won most of its instances."""
    if duel["size"].isna().any():
        return None
    won = duel.groupby(["size", "winner"])["ratio"].transform("size")
    led = duel[(duel["winner"] != "") & (2 * won > duel.groupby("size")["ratio"].transform("size"))]
    later = (led["winner"] != led["winner"].shift()).cumsum() - 1
    return (led[later == 0], led[later == 1]) if later.max() == 1 else None


def profile(cases: pd.DataFrame, steps: int = 60) -> pd.DataFrame:
    """A performance profile: the `share` of its contested instances that each solver answered
    within a `factor` of the best time. Only the points where a curve turns are listed."""
    entered = cases[cases["success"].notna() & ~cases["remembers"]]
    contested = entered[entered.duplicated("instance", keep=False)]
    best = contested.groupby("instance")["seconds"].transform("min")
    contested = contested.assign(factor=contested["seconds"] / best)
    factors = np.geomspace(1, np.fmax(contested["factor"].max(), 1.5) * 1.3, steps)
    points = []
    for solver, own in contested.groupby("solver", sort=False):
        within = own["factor"].to_numpy()[:, None] <= factors
        shares = own["success"].to_numpy() @ within / len(own)
        turns = np.diff(shares, prepend=-1) > 0
        turns[-1] = True
        points += [(solver, *point) for point in zip(factors[turns], shares[turns], strict=True)]
    return pd.DataFrame(points, columns=["solver", "factor", "share"])
