"""Who is ahead of whom, when rivals differ from case to case and some of them fail."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .cases import OUTCOMES, variances
from .comparison import LEAST_LEAD
from .duels import Duels, duels
from .statistics import Array, margin_of_sum

MAX_RIVALS = 500  # every pair is compared


def totals(cases: pd.DataFrame) -> pd.DataFrame:
    """For each solver, ranked or not, what its own cases come to."""
    cases = cases.assign(wrong=cases["status"] == "wrong")
    grouped = cases.groupby("solver", sort=False)
    own = grouped[["wrong", "remembers", "calls_lab", "chancy", "checked"]].any()
    own = own.join(grouped[["success", "cost"]].mean()).join(grouped[OUTCOMES].sum(min_count=1))
    return own.assign(
        cases=grouped["success"].count(),
        tries=grouped["seeds"].sum(),
        unverified=grouped["unverified"].sum(),
        submission=grouped["submission"].last(),
    )


def standings(cases: pd.DataFrame, baseline: str | None = None) -> list[pd.DataFrame]:
    """A ranking for each field: a set of solvers linked by the instances that they shared.

    A line compares its solver with `against`, the best-placed one that it met. The columns named
    `shown_` do the same for the baseline, where that is in the field. Solvers that are too close
    to call share a `rank`; `class_rank` is among the submissions. The largest field comes first.
    """
    unverified = cases.groupby("solver")["unverified"].sum()
    cases = cases[cases["counts"]]
    cases = cases[cases["solver"].isin(cases["solver"].unique()[:MAX_RIVALS])]
    if cases.empty:
        return []
    pairs = duels(cases, baseline)
    own = totals(cases).assign(unverified=unverified)
    wrong, idle = own["wrong"].to_numpy(), own["success"].to_numpy() == 0
    tier = 2 * idle + wrong  # a wrong answer costs a place, but less than never a right one
    # A solver's place is how many are ahead of it, directly or through others.
    beats = (pairs.ahead > 0) & (tier[:, None] == tier)
    reach = _closure(beats)
    above = (reach & ~reach.T).sum(axis=0)
    order = np.lexsort((-beats.sum(axis=1), beats.sum(axis=0), above, tier))
    unlucky = (own["chancy"].to_numpy() & ~wrong)[:, None] & (tier == 0)
    level = ~((pairs.shared > 0) & pairs.clear) & ((tier[:, None] == tier) | unlucky)
    linked, submitted = (
        _closure(pairs.shared > 0).argmax(axis=0),
        own["submission"].ne("").to_numpy(),
    )
    fields = []
    for field in np.unique(linked):
        members = order[linked[order] == field]
        lines = pd.DataFrame(_lines(pairs, members, baseline), index=members)
        lines["rank"] = _ranks(members, level)
        lines["class_rank"] = _ranks(members[submitted[members]], level)
        fields.append(lines.join(own, on="solver").reset_index(drop=True))
    return sorted(fields, key=len, reverse=True)


def _ranks(order: Array, level: Array) -> "pd.Series[int]":
    """A solver shares the rank before it, unless one that has that rank is known to be better."""
    ranks = [1]
    for place, a in enumerate(order[1:], start=2):
        sharing = order[ranks[-1] - 1 : place - 1]
        ranks.append(ranks[-1] if level[a, sharing].all() else place)
    return pd.Series(ranks[: len(order)], order)


def _closure(links: Array) -> Array:
    while True:
        wider = links | (links.astype(np.float32) @ links.astype(np.float32) > 0)
        if (wider == links).all():
            return links
        links = wider


def _lines(pairs: Duels, order: Array, baseline: str | None) -> Iterator[dict[str, Any]]:
    def timing(a: int, b: int) -> dict[str, Any]:
        centre, half_width = pairs.log_ratio[a, b], pairs.half_width[a, b] * (a != b)
        return {
            "against": pairs.solvers[b],
            "timed": int(pairs.timed[a, b]),
            "ratio": np.exp(centre),
            "low": np.exp(centre - half_width),
            "high": np.exp(centre + half_width),
        }

    base = next((b for b in order if pairs.solvers[b] == baseline), None)
    for place, a in enumerate(order):
        b = next((b for b in order[:place] if pairs.shared[a, b]), a)
        shown = timing(a, b if base is None else base)
        yield {
            "solver": pairs.solvers[a],
            "basis": pairs.basis[a, b],
            "ahead": pairs.ahead[a, b] > 0,  # only where solvers beat each other in a circle
            "clear": pairs.clear[a, b],
            "few_seeds": pairs.few_seeds[a, b],
            "shared": int(pairs.shared[a, b]),
            "shared_success": pairs.success[a, b],
            "their_success": pairs.success[b, a],
            "shared_cost": pairs.cost[a, b],
            "their_cost": pairs.cost[b, a],
            **timing(a, b),
            **{f"shown_{name}": value for name, value in shown.items()},
        }


def twins(cases: pd.DataFrame) -> Iterator[tuple[str, str, Array]]:
    """For each peer `library:name` that met our `name`: the slower and the faster of the two,
    and the ratio of their times between the ends of its interval."""
    for peer in (name for name in cases["solver"].unique() if ":" in name):
        pair = cases[cases["solver"].isin([peer, peer.partition(":")[2]]) & cases["counts"]]
        if pair["solver"].nunique() == 2 and (found := duels(pair)).timed[0, 1]:
            a, b = (0, 1) if found.log_ratio[0, 1] > 0 else (1, 0)
            logs = found.log_ratio[a, b] + found.half_width[a, b] * np.arange(-1, 2)
            yield found.solvers[a], found.solvers[b], np.exp(logs)


def head_to_head(cases: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    """The instances on which both always answered, smallest first, with b's `ratio` to a, that
    ratio's two factors, and the `winner` where there is a clear one."""
    pair = cases[cases["solver"].isin([a, b]) & cases["counts"]]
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
            "pace_ratio": second["node_seconds"] / first["node_seconds"],
            "memory_ratio": second["peak_bytes"]
            / first["peak_bytes"].where(first["peak_bytes"] > 0),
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
    entered = cases[cases["counts"]]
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


def pareto(cases: pd.DataFrame) -> pd.DataFrame:
    """The lines with a cost and a time from every seed, fastest first. One is on its instance's
    `front` if no other is both as fast and as good."""
    sound = cases["counts"] & (cases["success"] == 1)
    points = cases[sound & cases["cost"].notna() & cases["seconds"].notna()]
    points = points.sort_values(["seconds", "cost"])
    best = points.groupby("instance")["cost"].cummin().groupby(points["instance"]).shift()
    return points.assign(front=~(best <= points["cost"]))
