"""Why one solver is faster than another, as far as their node counts can say."""

import statistics

import pandas as pd

from ..analysis.paired import LEAST_LEAD
from ..analysis.ranking import head_to_head
from ..text import counted
from .words import clipped, times


def why(cases: pd.DataFrame, winner: str, loser: str) -> list[str]:
    """The ratio of times as its two factors: nodes, and time a node."""
    duel = head_to_head(cases, winner, loser)
    if duel.empty:
        return []
    brief = _overhead(cases[cases["solver"].isin([winner, loser]) & cases["seconds"].notna()])
    if duel["node_ratio"].isna().any():
        return brief
    ours, theirs = (cases.loc[cases["solver"] == name, "unit"].iloc[-1] for name in (winner, loser))
    if ours and theirs and ours != theirs:
        return brief or [
            f"Their nodes do not compare: {clipped(winner)} counts each {clipped(ours)}, "
            f"and {clipped(loser)} each {clipped(theirs)}."
        ]
    one_solver = winner.partition("(")[0] == loser.partition("(")[0]  # with other parameters
    if not ((ours and theirs) or one_solver or duel["node_ratio"].eq(1).all()):
        return brief  # nothing says that they count the same thing
    if duel["brief"].all():
        nodes = statistics.geometric_mean(duel["node_ratio"])
        differ = not 1 / LEAST_LEAD < nodes < LEAST_LEAD
        return [*brief, *[f"{clipped(loser)} visits {_search(nodes)}."] * differ]
    long = duel[~duel["brief"]]
    where = f" on the {counted(len(long), 'case')} long enough to tell" * (len(long) < len(duel))
    return [_factors(long, clipped(loser), where)]


def _overhead(cases: pd.DataFrame) -> list[str]:
    what = "start-up" if cases["startup"].notna().any() else "the call"
    return [f"These times are so short that they are mostly {what}."] * bool(cases["brief"].all())


def _search(nodes: float) -> str:
    return f"{times(nodes)} as many nodes" if nodes >= 1 else f"{times(1 / nodes)} fewer nodes"


def _factors(duel: pd.DataFrame, loser: str, where: str) -> str:
    ratio = statistics.geometric_mean(duel["ratio"])
    if ratio < LEAST_LEAD:
        return "The gain is on cases so short that their times are mostly overhead."
    if duel["node_ratio"].between(1 / LEAST_LEAD, LEAST_LEAD).all():
        about = "about " * bool((duel["node_ratio"] != 1).any())
        return f"Both visit {about}the same number of nodes, so the gain comes from faster code."
    nodes = statistics.geometric_mean(duel["node_ratio"])
    each = ratio / nodes
    cause = "less search" if nodes > each else "faster code"
    pace = f"takes {times(each)} as long" if each >= 1 else f"is {times(1 / each)} as fast"
    return (
        f"The gain comes {'mostly ' * (min(nodes, each) > 1.05)}from {cause}{where}: {loser} "
        f"visits {_search(nodes)}, {'and' if min(nodes, each) >= 1 else 'but'} {pace} on each."
    )
