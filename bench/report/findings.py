"""What a set of cases shows, in sentences: who wins, by how much, why, and where that changes."""

import itertools
import statistics
from typing import Any

import pandas as pd

from ..analysis.comparison import LEAST_LEAD
from ..analysis.ranking import crossing, head_to_head, twins
from ..text import counted, duration
from . import words
from .words import clipped, listed, percent, ratio_range, records, times

_MAX_FIELDS = 3
_MAX_TWINS = 8
_NOTABLE = 1.1
_MAX_CHALLENGERS = 8  # how many rivals are tried for a change of lead


def finding(cases: pd.DataFrame, fields: list[pd.DataFrame]) -> list[str]:
    """Sentences, with the verdict first. `fields` are the cases' standings."""
    doubted = [clipped(name) for name in cases.loc[cases["unverified"], "solver"].unique()]
    counted_cases = cases[cases["counts"]]
    if doubted and not counted_cases["success"].any():
        return [f"Nobody wins: nothing confirms what {listed(doubted)} answered."]
    if not fields:
        cause = "remembers its answers or " * bool(cases["remembers"].any())
        return [f"No result: every solver {cause}was skipped."]
    sentences = _verdicts(counted_cases, fields)
    if doubted:
        where = counted(cases.loc[cases["unverified"], "instance"].nunique(), "case")
        sentences.append(f"Unverified answers of {listed(doubted)} on {where} do not count.")
    return sentences


def _verdicts(cases: pd.DataFrame, fields: list[pd.DataFrame]) -> list[str]:
    contests = [field for field in fields if len(field) > 1]
    sentences = [each for field in contests[:_MAX_FIELDS] for each in _contest(cases, field)]
    sentences += _same_algorithm(cases, contests)
    lone = [field["solver"].iloc[0] for field in fields if len(field) == 1]
    if len(lone) > _MAX_FIELDS:
        return [*sentences, f"{listed([clipped(name) for name in lone])} had no rivals."]
    return sentences + [_alone(cases[cases["solver"] == name]) for name in lone]


def history_finding(points: pd.DataFrame) -> list[str]:
    """The largest gain and the largest loss from first run to last."""
    ends = records(points.groupby(["task", "solver"]).tail(1).sort_values("ratio"))
    changes = [end for end in ends[:1] if end.ratio < 1 / _NOTABLE]
    changes += [end for end in ends[-1:] if end.ratio > _NOTABLE]
    sentences = [
        f"{clipped(end.task)}/{clipped(end.solver)} {'gained' if end.ratio < 1 else 'lost'} most: "
        f"it takes {times(end.ratio)} as long as in its first run."
        for end in changes
    ]
    return sentences or [f"No solver's time moved by more than {_NOTABLE - 1:.0%}."]


def _same_algorithm(cases: pd.DataFrame, contests: list[pd.DataFrame]) -> list[str]:
    """The ratios between twins, but for one that a verdict has given already."""
    told = [set(field["solver"].head(2)) for field in contests]
    parts = [
        f"{clipped(slower)} takes {times(ratio)} as long as {clipped(faster)} "
        f"({ratio_range(low, high)})"
        for slower, faster, (low, ratio, high) in itertools.islice(twins(cases), _MAX_TWINS)
        if {slower, faster} not in told
    ]
    return [f"With the same algorithm, {listed(parts, _MAX_TWINS)}."] if parts else []


def _alone(own: pd.DataFrame) -> str:
    own = own[own["success"].notna()]
    opening = f"{clipped(own['solver'].iloc[0])} had no rival"
    timed = records(own.dropna(subset="seconds").sort_values("size", kind="stable"))
    if not timed:
        return f"{opening}, and gave no timed answer."
    first, last = timed[0], timed[-1]
    took = f"took {duration(first.seconds)} on {clipped(first.instance)}"
    if len(timed) > 1:
        ratio = times(last.seconds / first.seconds)
        took += f", and {ratio} as long ({duration(last.seconds)}) on {clipped(last.instance)}"
    if (success := own["success"].mean()) < 1:
        return f"{opening}; it answered {percent(success)} of its cases. It {took}."
    return f"{opening}; it {took}."


def _contest(cases: pd.DataFrame, field: pd.DataFrame) -> list[str]:
    leader, *others = records(field)
    if not field["success"].any():
        return ["Nobody wins: no solver gave an answer."]
    if leader.wrong:
        but = " that answered" * (not field["wrong"].all())
        return [f"Nobody wins: every solver{but} gave a wrong answer."]
    met = [line for line in others if line.against == leader.solver]
    if not met or met[0].wrong:
        behind = listed([clipped(line.solver) for line in others if line.wrong])
        return [f"{clipped(leader.solver)} wins: {behind} gave a wrong answer."]
    second = met[0]
    if second.clear and second.ahead:
        names = listed([clipped(line.solver) for line in (leader, second)])
        return [f"Nobody wins throughout: {names} lead on different cases."]
    if not second.clear and second.success:
        second.rank = 1  # it is level with the leader, even if a third solver is ahead of it
    tied = listed([clipped(line.solver) for line in (leader, *met) if line.rank == 1])
    if second.basis == "success" and second.rank == 1:
        rates = _rates(leader, second)
        return [f"{tied} are too close to call: {rates}, which luck could explain."]
    if second.basis == "success":
        return _by_success(cases, leader, second)
    if not second.success:
        return [f"{clipped(leader.solver)} wins: {clipped(second.solver)} gave no answer."]
    if second.basis == "cost":
        return _by_cost(leader, second, tied)
    if pd.notna(leader.wins) and pd.notna(second.wins):
        return _by_score(leader, second)
    change = _lead_change(cases, leader, met)
    if second.rank == 1:
        ratio = f": {_takes(second)}" if second.timed else ""
        close = f"{tied} are too close to call{' overall' * bool(change)}{ratio}."
        return [*change, close]
    verdict = (
        f"{clipped(leader.solver)} wins{' overall' * bool(change)}: {times(second.ratio)} as fast "
        f"as {clipped(second.solver)}{_scope(leader, second)} ({_evidence(second)})."
    )
    same_cost = ["Their costs are equal."] * bool(second.shared_cost == second.their_cost)
    return [verdict, *same_cost, *(change or _why(cases, leader.solver, second.solver))]


def _evidence(line: Any) -> str:
    parts = [
        words.kinship(line.solver, line.against),
        f"interval {ratio_range(line.low, line.high)}",
    ]
    return "; ".join(filter(None, parts))


def _takes(line: Any) -> str:
    return f"{clipped(line.solver)} takes {times(line.ratio)} as long ({_evidence(line)})"


def _scope(leader: Any, line: Any) -> str:
    if line.timed < max(leader.cases, line.cases):
        return f" on the {counted(line.timed, 'case')} that both answered"
    return f" over {line.timed:,} cases" if line.timed > 1 else ""


def _rates(leader: Any, second: Any) -> str:
    what = f"of the {second.shared:,} cases that both ran" if second.shared > 1 else "of its tries"
    name = clipped(leader.solver) if second.rank == 1 else "it"
    return (
        f"{name} answers {percent(second.their_success)} {what}, against "
        f"{percent(second.shared_success)} for {clipped(second.solver)}"
    )


def _by_success(cases: pd.DataFrame, leader: Any, second: Any) -> list[str]:
    verdict = f"{clipped(leader.solver)} wins: {_rates(leader, second)}."
    if not second.timed:
        return [verdict, *_least_ratio(cases, leader.solver, second.solver)]
    return [verdict, f"Where both answer, {_speeds(leader, second)}."]


def _speeds(leader: Any, second: Any) -> str:
    if second.low <= 1 <= second.high:
        return _takes(second)
    if second.ratio > 1:
        return f"{clipped(leader.solver)} is {times(second.ratio)} as fast ({_evidence(second)})"
    kin = words.kinship(leader.solver, second.solver)
    return f"{clipped(second.solver)} is {times(1 / second.ratio)} as fast{f' ({kin})' * bool(kin)}"


def _by_cost(leader: Any, second: Any, tied: str) -> list[str]:
    name, rival = clipped(leader.solver), clipped(second.solver)
    mean = "mean " * (second.tries > 1)
    ours, theirs = words.cost(second.their_cost), words.cost(second.shared_cost)
    costs = f"{mean}cost is {ours}, against {theirs} for {rival}"
    if second.rank == 1:
        verdict = f"{tied} are too close to call: {name}'s {costs}, which luck could explain."
    elif second.their_cost < second.shared_cost:
        verdict = f"{name} wins: its {costs}."
    else:
        verdict = f"{name} wins: over all cases, its costs are nearer the best than {rival}'s."
    return [verdict, *[f"In time, {_speeds(leader, second)}."] * bool(second.timed)]


def _least_ratio(cases: pd.DataFrame, winner: str, loser: str) -> list[str]:
    """What a timeout proves about a ratio that could not be measured."""
    ours = cases[(cases["solver"] == winner) & (cases["success"] == 1)].set_index("instance")
    stopped = cases[(cases["solver"] == loser) & (cases["status"] == "timeout")]
    limits = stopped[stopped["success"] == 0].set_index("instance")["time_limit"]
    ratios = (limits / ours["seconds"]).dropna()
    if not ratios.max() > 1:
        return []
    instance = str(ratios.idxmax())
    return [
        f"{clipped(loser)} was stopped after {limits[instance]:g} s on {clipped(instance)}, "
        f"so it takes over {times(ratios.max())} as long."
    ]


def _by_score(leader: Any, second: Any) -> list[str]:
    name, rival = clipped(leader.solver), clipped(second.solver)
    decided = second.basis == "score" and second.clear
    record = "{} wins {wins} of its games and loses {losses}".format
    return [
        f"{name} plays best." if decided else f"{name} and {rival} play too much alike to call.",
        f"{record(name, **words.outcomes(leader))}; {record(rival, **words.outcomes(second))}.",
    ]


def _lead_change(cases: pd.DataFrame, leader: Any, met: list[Any]) -> list[str]:
    """Where the rival that most often beats the leader does so."""
    own = cases[cases["solver"] == leader.solver].set_index("instance")["seconds"]
    quicker = set(cases.loc[cases["seconds"] < cases["instance"].map(own), "solver"])
    rivals = [line.solver for line in met if line.solver in quicker and not line.wrong]
    duels = {name: head_to_head(cases, leader.solver, name) for name in rivals[:_MAX_CHALLENGERS]}
    if not duels:
        return []
    rival = max(duels, key=lambda rival: (duels[rival]["winner"] == rival).sum())
    duel = duels[rival]
    theirs, ours = duel[duel["winner"] == rival], duel[duel["winner"] == leader.solver]
    if theirs.empty or ours.empty:
        return []
    if sides := crossing(duel):
        small, large = sides
        return [
            f"The lead changes with size: {clipped(small['winner'].iloc[0])} is faster up to "
            f"{clipped(small.index[-1])}, and {clipped(large['winner'].iloc[0])} from "
            f"{clipped(large.index[0])}."
        ]
    best = str(theirs["ratio"].idxmin())
    return [
        f"The lead changes: {clipped(rival)} is faster on {len(theirs):,} of "
        f"{counted(len(duel), 'case')}, most of all on {clipped(best)}."
    ]


def _why(cases: pd.DataFrame, winner: str, loser: str) -> list[str]:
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
