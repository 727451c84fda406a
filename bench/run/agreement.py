"""Settling the answers that no checker could: by a trusted solver, or by all agreeing."""

import json
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from solverlab.solvers.interface import ANSWERED, Keys
from solverlab.solvers.registry import solver_named, task_named, task_names

from ..sampling.outcome import Outcome
from ..sampling.pool import WorkerPool
from ..sampling.sampler import Trial
from ..sampling.source import Source
from ..suite import DEFAULT_MEMORY_BYTES
from .rivals import Contest, Rival

REFEREE_SECONDS = 20.0  # or the case's own limit, if that is longer


class Claim(NamedTuple):
    rival: Rival
    outcome: Outcome

    @property
    def says(self) -> str:
        return self.outcome.answer or self.outcome.status

    @property
    def voice(self) -> tuple[Source, str]:
        """One solver is one voice, whatever its parameters."""
        return self.rival.source, self.rival.name


def settle(pool: WorkerPool, contest: Contest, trials: list[Trial]) -> None:
    """Mark each unverified answer, in place, as agreed or as wrong, or leave it unverified."""
    questions: defaultdict[int, list[Claim]] = defaultdict(list)
    for trial in trials:
        seed = trial.seed if contest.case.random else contest.seeds[0]
        questions[seed] += [Claim(trial.rival, o) for o in trial.outcomes if o.status in ANSWERED]
    for seed, claims in questions.items():
        _refute_impossible(claims)
        claims = [claim for claim in claims if claim.outcome.status in ANSWERED]
        if unverified := [claim for claim in claims if claim.outcome.verified == "none"]:
            _Hearing(pool, contest, seed).decide(claims, unverified)
    for trial in trials:
        if not trial.failure and (wrong := [o for o in trial.outcomes if o.status == "wrong"]):
            trial.fail(wrong[0])


def _refute_impossible(claims: list[Claim]) -> None:
    solved = (c for c in claims if c.outcome.status == "solved" and c.outcome.verified != "none")
    if proof := next(solved, None):
        for _, outcome in claims:
            if outcome.status == "impossible":
                _reject(
                    outcome, f"it says `impossible`, but {proof.rival.label} has a checked answer"
                )


class _Hearing:
    """Of one question."""

    def __init__(self, pool: WorkerPool, contest: Contest, seed: int) -> None:
        self.pool, self.contest, self.seed = pool, contest, seed
        name = contest.case.settings.task  # on a cluster, only workers know a user's task
        self.is_ours = name in task_names() and task_named(name).built_in

    def decide(self, claims: list[Claim], unverified: list[Claim]) -> None:
        trusted = [claim for claim in claims if claim.outcome.verified != "none"]
        trusted = trusted or self._trusted(claims)
        _refute_impossible([*unverified, *trusted])
        standing = [claim for claim in unverified if claim.outcome.status in ANSWERED]
        if any("cost" in claim.outcome.figures for claim in claims):
            return  # such answers may differ, and all be right
        voices = defaultdict(set)
        for claim in [*claims, *trusted]:
            if claim.outcome.status in ANSWERED:
                voices[claim.says].add(claim.voice)
        if not trusted and not self.is_ours and voices.keys() == {"impossible"}:
            return  # that nobody found an answer proves nothing
        heard = dict.fromkeys(f"{c.rival.label} says {c.says}" for c in claims)
        for claim in standing:
            if not trusted and len(voices) > 1:  # a majority may be copies of one mistake
                claim.outcome.message = f"the solvers disagree: {'; '.join(heard)}"
            elif trusted and claim.says not in {each.says for each in trusted}:
                by = trusted[0]
                _reject(
                    claim.outcome, f"it says {claim.says}, but {by.rival.label} finds {by.says}"
                )
            elif len(voices[claim.says]) > 1 or self._is_reference(claim.rival):
                claim.outcome.verified = "agreement"
        self._follow_up([claim for claim in standing if claim.outcome.status != "wrong"])

    def _is_reference(self, rival: Rival) -> bool:
        """Its answers are right by its task's definition."""
        reference = self.contest.reference
        return reference is not None and (rival.source, rival.name, rival.params) == (
            reference.source,
            reference.name,
            {},
        )

    def _trusted(self, claims: list[Claim]) -> list[Claim]:
        """The referee's answer; but built-in rivals that agree save asking, or stand in for it."""
        ours = [c for c in claims if c.rival.source.is_built_in]
        ours = ours if len({claim.says for claim in ours}) == 1 else []
        referee = self._referee(self.contest.case.keys)
        if referee is None or len({claim.voice for claim in ours}) > 1:
            return ours
        given = [
            c for c in claims if c.voice == (referee.source, referee.name) and not c.rival.params
        ]
        return given[:1] or self._ask(referee, self.contest.case.keys) or ours

    def _referee(self, keys: Keys) -> Rival | None:
        if not self.is_ours:
            return self.contest.reference
        task = task_named(self.contest.case.settings.task)
        best = task.best(task.from_keys(keys))
        return Rival.of(solver_named(task.name, best), Source()) if best else None

    def _ask(self, referee: Rival, keys: Keys) -> list[Claim]:
        """Its answer, if it finds one."""
        settings = self.contest.case.settings
        request = self.contest.request(referee) | {"keys": keys, "seed": self.seed}
        request["time_limit"] = max(settings.time_limit, REFEREE_SECONDS)
        request["memory_bytes"] = max(settings.memory_bytes, DEFAULT_MEMORY_BYTES)
        # A user's referee must not warm the worker in which it, or a neighbour, is timed.
        source = replace(referee.source, tenant="referee" * referee.source.is_users)
        ruling = self.pool.sample(source, request)
        return [Claim(referee, ruling)] if ruling.status in ANSWERED else []

    def _follow_up(self, claims: list[Claim]) -> None:
        """Where right answers may differ, as moves do, the referee tests what each implies."""
        backers: defaultdict[str, list[Outcome]] = defaultdict(list)
        for _, outcome in claims:
            if outcome.follow_up:
                backers[json.dumps(outcome.follow_up)].append(outcome)
        for implied, outcomes in backers.items():
            keys, expected = json.loads(implied)
            rulings = self._ask(referee, keys) if (referee := self._referee(keys)) else []
            for outcome in outcomes:
                if not rulings:
                    outcome.verified = "none"
                elif (ruling := rulings[0]).says != expected:
                    finds = f"{ruling.rival.label} finds {ruling.says}"
                    _reject(outcome, f"the answer implies {expected} one step on, where {finds}")


def _reject(outcome: Outcome, why: str) -> None:
    outcome.status, outcome.verified, outcome.message = "wrong", "none", why
