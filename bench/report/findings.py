"""What a set of cases shows, in sentences: who wins, by how much, why, and where that changes."""

import itertools
import statistics
from typing import Any

import pandas as pd

from ..analysis.comparison import LEAST_LEAD
from ..analysis.ranking import crossing, head_to_head, twins
from ..analysis.scopes import Analysis, Scope
from ..text import counted, duration, rounded
from . import words
from .words import clipped, listed, percent, ratio_range, records, times

_MAX_FIELDS = 3
_MAX_TWINS = 8
_NOTABLE = 1.1
_CLOSE = 1.25  # a tie whose interval reaches further is only a lack of samples
_MAX_CHALLENGERS = 8  # how many rivals are tried for a change of lead


def headlines(analysis: Analysis) -> list[Scope]:
    """What gets a verdict: each race, and each task that has none. Real contests come first."""
    raced = {(race.machine, race.task) for race in analysis.races}
    others = [task for task in analysis.tasks if (task.machine, task.task) not in raced]
    return sorted([*analysis.races, *others], key=lambda scope: not is_contest(scope))


def is_contest(scope: Scope) -> bool:
    return scope.race is not None or scope.rows["solver"].nunique() > 1


def finding(cases: pd.DataFrame, fields: list[pd.DataFrame]) -> list[str]:
    """A verdict of one or two sentences for each of the `fields`, the cases' standings."""
    doubted = listed([clipped(name) for name in cases.loc[cases["unverified"], "solver"].unique()])
    sound = cases[cases["counts"]]
    if doubted and not sound["success"].any():
        return [f"Nobody wins: nothing confirms what {doubted} answered."]
    if not fields:
        cause = "remembers its answers or " * bool(cases["remembers"].any())
        return [f"No result: every solver {cause}was skipped."]
    verdicts = [_contest(sound, field) for field in fields[:_MAX_FIELDS] if len(field) > 1]
    lone = [field["solver"].iloc[0] for field in fields if len(field) == 1]
    if len(lone) > (0 if verdicts else 2):
        verdicts.append([f"{listed([clipped(name) for name in lone])} had no rival."])
    else:
        verdicts += [[_alone(sound[sound["solver"] == name])] for name in lone]
    if doubted:
        verdicts.append([f"The unverified answers of {doubted} do not count."])
    return verdicts[0] if len(verdicts) == 1 else [verdict[0] for verdict in verdicts]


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


def same_algorithm(cases: pd.DataFrame) -> str:
    """The ratios between twins, whoever leads."""
    parts = [
        f"{clipped(slower)} takes {times(ratio)} as long as {clipped(faster)} "
        f"({ratio_range(low, high)})"
        for slower, faster, (low, ratio, high) in itertools.islice(twins(cases), _MAX_TWINS)
    ]
    return f"With the same algorithm, {listed(parts, _MAX_TWINS)}." * bool(parts)


def _alone(own: pd.DataFrame) -> str:
    own = own[own["success"].notna()]
    opening = f"{clipped(own['solver'].iloc[0])} had no rival"
    timed = records(own.dropna(subset="seconds").sort_values("size", kind="stable"))
    if not timed:
        return f"{opening}, and gave no timed answer."
    ends = [f"{duration(c.seconds)} on {clipped(c.instance)}" for c in timed[:1] + timed[1:][-1:]]
    success = own["success"].mean()
    answered = f"answered {percent(success)} of its cases, and " * bool(success < 1)
    return f"{opening}; it {answered}took {listed(ends)}."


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
    overall, ratio = " overall" * bool(change), f": {_takes(second)}" if second.timed else ""
    if second.rank == 1 and max(second.high, 1 / second.low) > _CLOSE and not change:
        return [f"There are too few samples to rank {tied}{ratio}."]
    if second.rank == 1:
        return [f"{tied} are too close to call{overall}{ratio}.", *change]
    same_cost = " at equal cost" * bool(second.shared_cost == second.their_cost)
    verdict = (
        f"{clipped(leader.solver)} wins{overall}: {times(second.ratio)} as fast as "
        f"{clipped(second.solver)}{same_cost}{_scope(leader, second)} ({_evidence(second)})."
    )
    return [verdict, *(change or _why(cases, leader.solver, second.solver))]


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
        doubt = "over too few seeds to rule luck out; it takes six"
        doubt = doubt if second.few_seeds else "which luck could explain"
        verdict = f"{tied} are too close to call: {name}'s {costs}, {doubt}."
    elif second.their_cost < second.shared_cost:
        verdict = f"{name} wins: its {costs}."
    else:
        verdict = f"{name} wins: over all cases, its costs are nearer the best than {rival}'s."
    is_timed = second.timed and (second.low, second.high) != (1, 1)  # or both took their limit
    return [verdict, *[f"In time, {_speeds(leader, second)}."] * bool(is_timed)]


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
    """What the rows hold that explains a gain in time."""
    slow = cases[(cases["solver"] == loser) & cases["seconds"].notna()]
    what = "start-up" if slow["startup"].notna().any() else "the call"
    brief = [f"The time of {clipped(loser)} is mostly {what}."] * bool(slow["brief"].all())
    duel = head_to_head(cases, winner, loser)
    if brief or duel.empty or duel["node_ratio"].isna().any():
        return brief
    ours, theirs = (cases.loc[cases["solver"] == name, "unit"].iloc[-1] for name in (winner, loser))
    if ours and theirs and ours != theirs:
        last = duel.iloc[-1]
        memory = f", and {times(last['memory_ratio'])} the memory"
        return [
            f"On {clipped(str(last.name))}, {clipped(loser)} takes {rounded(last['node_ratio'])} "
            f"steps ({clipped(theirs)}) for each of {clipped(winner)}'s ({clipped(ours)})"
            f"{memory * bool(last['memory_ratio'] > _CLOSE)}."
        ]
    one_solver = winner.partition("(")[0] == loser.partition("(")[0]  # with other parameters
    one_unit = (ours and theirs) or one_solver or duel["node_ratio"].eq(1).all()
    return [_factors(duel, winner, loser)] if one_unit else []


def _factors(duel: pd.DataFrame, winner: str, loser: str) -> str:
    """The ratio of times as its two factors: nodes, and time a node."""
    # Counts cannot tell better code from an algorithm that has less to do at each node.
    are_twins = words.kinship(winner, loser) == "same algorithm"
    per_node = "faster code" if are_twins else "faster code or simpler steps"
    if duel["node_ratio"].between(1 / LEAST_LEAD, LEAST_LEAD).all():
        about = "about " * bool((duel["node_ratio"] != 1).any())
        return f"Both visit {about}the same number of nodes, so the gain comes from {per_node}."
    nodes = statistics.geometric_mean(duel["node_ratio"])
    each = statistics.geometric_mean(duel["ratio"]) / nodes
    cause = "less search" if nodes > each else per_node
    search = f"{times(nodes)} as many nodes" if nodes >= 1 else f"{times(1 / nodes)} fewer nodes"
    pace = f"takes {times(each)} as long" if each >= 1 else f"is {times(1 / each)} as fast"
    # One case cannot tell dear nodes from a fixed cost that few nodes share.
    is_split = duel["pace_ratio"].notna().all() and (len(duel) > 1 or min(nodes, each) >= 1)
    rest = f", {'and' if min(nodes, each) >= 1 else 'but'} {pace} on each" * bool(is_split)
    mostly = "mostly " * (min(nodes, each) > 1.05)
    return f"The gain comes {mostly}from {cause}: {clipped(loser)} visits {search}{rest}."
