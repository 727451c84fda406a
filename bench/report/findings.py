"""What a set of cases shows, in sentences: who wins, by how much, why, and where that changes."""

from typing import Any

import pandas as pd

from ..analysis.ranking import crossing, head_to_head, twins
from ..text import counted, duration
from .causes import why
from .words import (
    SAME_ALGORITHM,
    clipped,
    cost,
    kinship,
    listed,
    outcomes,
    percent,
    ratio_range,
    records,
    times,
)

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
    unverified = counted(cases.loc[cases["unverified"], "instance"].nunique(), "case")
    doubts = (
        [f"Answers of {listed(doubted)} on {unverified} are unverified, and do not count."]
        if doubted
        else []
    )
    return [*_verdicts(counted_cases, fields), *doubts]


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
        f"{clipped(pair.slower)} takes {times(pair.ratio)} as long as {clipped(pair.faster)} "
        f"({ratio_range(pair.low, pair.high)})"
        for pair in records(twins(cases).head(_MAX_TWINS))
        if {pair.slower, pair.faster} not in told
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
        return [
            f"{tied} are too close to call: {_rates(leader, second)}, which luck could explain."
        ]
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
        return [*change, close, *_last(leader, met)]
    verdict = (
        f"{clipped(leader.solver)} wins{' overall' * bool(change)}: {times(second.ratio)} as fast "
        f"as {clipped(second.solver)}{_scope(leader, second)} ({_evidence(second)})."
    )
    same_cost = ["Their costs are equal."] * bool(second.shared_cost == second.their_cost)
    return [
        verdict,
        *same_cost,
        *(change or why(cases, leader.solver, second.solver)),
        *_last(leader, met),
    ]


def _evidence(line: Any) -> str:
    parts = [kinship(line.solver, line.against), f"interval {ratio_range(line.low, line.high)}"]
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
    kin = kinship(leader.solver, second.solver)
    return f"{clipped(second.solver)} is {times(1 / second.ratio)} as fast{f' ({kin})' * bool(kin)}"


def _by_cost(leader: Any, second: Any, tied: str) -> list[str]:
    name, rival = clipped(leader.solver), clipped(second.solver)
    mean = "mean " * (second.tries > 1)
    costs = (
        f"{mean}cost is {cost(second.their_cost)}, against {cost(second.shared_cost)} for {rival}"
    )
    if second.rank == 1:
        verdict = f"{tied} are too close to call: {name}'s {costs}, which luck could explain."
    elif second.their_cost < second.shared_cost:
        verdict = f"{name} wins: its {costs}."
    else:
        verdict = (
            f"{name} wins: its costs are nearer the best than {rival}'s, taking all cases alike."
        )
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
    def record(line: Any) -> str:
        won, _, lost = outcomes(line).values()
        return f"{clipped(line.solver)} wins {won} of its games and loses {lost}"

    name, rival = clipped(leader.solver), clipped(second.solver)
    if second.basis == "score" and second.clear:
        return [f"{name} plays best.", f"{record(leader)}; {record(second)}."]
    return [
        f"{name} and {rival} play too much alike to call.",
        f"{record(leader)}; {record(second)}.",
    ]


def _last(leader: Any, met: list[Any]) -> list[str]:
    if any(line.success < 1 for line in met):
        return []  # one that timed out may be slower still
    slowest = max((line for line in met if line.timed), key=lambda line: line.ratio, default=None)
    if slowest is None or slowest is met[0] or slowest.low <= 1:
        return []
    if (kin := kinship(leader.solver, slowest.solver)) == SAME_ALGORITHM:
        return []  # it is told with the twins
    return [
        f"The slowest, {clipped(slowest.solver)}, takes {times(slowest.ratio)} as long as "
        f"{clipped(leader.solver)}{f' ({kin})' * bool(kin)}."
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
