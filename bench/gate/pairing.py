"""Two sides that are ready to run: which cases they have, and what is found of each."""

from collections.abc import Collection
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import pytests
from ..run import rivals
from ..sampling.client import Lost, Worker
from ..sampling.outcome import Message
from ..sampling.pool import WorkerPool
from ..sampling.sampler import Sampler
from ..sampling.sessions import Sessions, request_for
from ..sampling.source import Source
from . import unrun
from .duel import GONE, Duel
from .finding import Finding, identity_of, name_of
from .options import Options
from .side import Side


def compare(
    old: Side,
    new: Side,
    options: Options,
    notes: list[str],
    among: Collection[str] | None = None,  # the identities of the only cases wanted
    confirm: bool = True,
) -> list[Finding]:
    """The newer side's cases, then those that have gone. Tests that skip on both sides as they
    run have no verdict."""

    def inspect(source: Source, worker: Worker) -> None:
        side = old if source.cwd == old.source.cwd else new
        unrun.refuse(old, new, side, side.refuse_foreign(worker))

    def show(duel: Duel, number: int) -> None:
        options.show(f"set {number + 1}: {duel.doing} {duel.finding.title}", 0, None)

    with WorkerPool() as pool:
        sampler = Sampler(pool, Sessions(pool, apart=False), True, show, inspect)
        options.show("finding the cases", 0, None)
        now, before = listings(sampler.sessions, [new, old])
        if now["fault"]:
            raise InputError(new.fault(now["fault"]))
        if before["fault"]:
            why = f" ({old.tidied(before['fault'])})" if Path(old.suite).exists() else ""
            notes.append(f"{old.name} has no such suite that loads{why}, so cases may be missing")
        current, former = (_chosen(each["cases"], options.only, among) for each in (now, before))
        if not (current or former) and (now["cases"] or not new.python):
            raise _nothing_to_run(options, now["cases"])
        known = {identity_of(case): case for case in before["cases"]}
        duels = []
        for identity, case in current.items():
            requests = {new: case["request"]}
            # Both sides solve the newer one's problem, but each runs its own copy of a program.
            if identity in known:
                own = {k: v for k, v in known[identity]["request"].items() if k == "program"}
                requests[old] = case["request"] | own
            elif before["fault"] and "solver" in case["request"]:  # it may still have the solver
                requests[old] = case["request"]
            finding = Finding(case, threshold=case.get("threshold") or options.threshold)
            duels.append(
                Duel(finding, (old, new), requests, sampler, options, len(current), confirm)
            )
        sampler.run(duels)
    findings = [duel.finding for duel in duels]
    for finding in findings:
        finding.note = new.fault(old.tidied(finding.note))
    still = {identity_of(case) for case in now["cases"]}
    return findings + [Finding(former[key], "removed", GONE) for key in former if key not in still]


def listings(sessions: Sessions, sides: list[Side]) -> list[Message]:
    """Each side's `cases`, and the `fault` that may have cost it some."""
    sources = [side.source for side in sides]
    if not sides[0].python:
        sessions.pool.reserve(sources)
        return [_solvers_of(side, sessions.pool) for side in sides]
    found = []
    for side, listing in zip(sides, sessions.listings(sources), strict=True):
        tests = pytests.named([test for test in listing.get("tests", ()) if not test["left_out"]])
        cases = [test | {"seeds": [0], "request": request_for(test["test"])} for test in tests]
        found.append({"cases": cases, "fault": pytests.fault_of(listing, Path(side.suite).name)})
    return found


def _solvers_of(side: Side, pool: WorkerPool) -> Message:
    if refusal := (worker := pool.start(side.source)).loaded().get("refused"):
        raise InputError(f"in {side.name}: {side.fault(refusal)}")
    side.refuse_foreign(worker)
    try:
        reply = worker.ask({"do": "cases", "suite": side.suite, "users_only": not side.own_lab})
    except Lost as lost:
        reply = {"refused": str(lost)}
    return {"cases": reply.get("cases", []), "fault": reply.get("refused", "")}


def _chosen(
    cases: list[Message], only: str | None, among: Collection[str] | None
) -> dict[str, Message]:
    return {
        identity_of(case): case
        for case in cases
        if rivals.matches(only, name_of(case)) and (among is None or identity_of(case) in among)
    }


def _nothing_to_run(options: Options, cases: list[Message]) -> InputError:
    if options.only and cases:
        return rivals.no_match(options.only, name_of(cases[0]))
    return InputError(f"no case of {options.suite} runs a plug-in's solver; add one for its task")
