"""Holding answers that no checker could settle against the rivals'."""

import json
from collections import defaultdict

from solverlab.solvers.interface import ANSWERED
from solverlab.solvers.registry import solver_named, task_named

from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from ..worker.source import Source
from .rivals import Contest, Rival

Claim = tuple[Rival, Outcome]


def settle(pool: WorkerPool, contest: Contest, outcomes: list[tuple[Rival, int, Outcome]]) -> None:
    """Mark each unverified answer, in place, as agreed or as wrong. A lone one stays as it is."""
    questions: defaultdict[int | None, list[Claim]] = defaultdict(list)
    for rival, seed, outcome in outcomes:
        if outcome.status in ANSWERED:
            questions[seed if contest.case.random else None].append((rival, outcome))
    for claims in questions.values():
        _follow_up(pool, contest, _compare(claims))


def _says(outcome: Outcome) -> str:
    return outcome.answer or outcome.status


def _compare(claims: list[Claim]) -> list[Claim]:
    """Reject what a verified answer contradicts or, failing one, all that disagree.

    Returns the unverified claims that stand.
    """
    proven = {_says(outcome) for _, outcome in claims if outcome.verified != "none"}
    open_claims = [(rival, outcome) for rival, outcome in claims if outcome.verified == "none"]
    voices = {(rival.label, _says(outcome)): None for rival, outcome in claims}
    disputed = len({answer for _, answer in voices}) > 1
    heard = "; ".join(f"{label} says {answer}" for label, answer in voices)
    for _, outcome in open_claims:
        if disputed and _says(outcome) not in proven:
            _reject(outcome, f"the solvers disagree: {heard}")
        elif len(voices) > 1:
            outcome.verified = "agreement"
    return [(rival, outcome) for rival, outcome in open_claims if outcome.status != "wrong"]


def _follow_up(pool: WorkerPool, contest: Contest, claims: list[Claim]) -> None:
    """Where right answers may differ, as moves do, a built-in solver tests what each implies."""
    backers: defaultdict[str, list[Claim]] = defaultdict(list)
    for rival, outcome in claims:
        if outcome.follow_up:
            backers[json.dumps(outcome.follow_up)].append((rival, outcome))
    for implied, its_claims in backers.items():
        keys, expected = json.loads(implied)
        task = task_named(contest.case.settings.task)
        best = solver_named(task.name, task.best(task.from_keys(keys)) or "")
        referee = Rival.of(best, Source())
        ruling = pool.solve(
            referee.source, contest.request(referee) | {"keys": keys, "seed": contest.seeds[0]}
        )
        for _, outcome in its_claims:
            if ruling.status not in ANSWERED:
                outcome.verified = "none"
            elif _says(ruling) != expected:
                _reject(
                    outcome,
                    f"the answer implies {expected} one step on, where {best.name} "
                    f"finds {_says(ruling)}",
                )


def _reject(outcome: Outcome, why: str) -> None:
    outcome.status, outcome.verified, outcome.message = "wrong", "none", why
