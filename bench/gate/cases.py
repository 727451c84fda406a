"""Inside a worker: a suite's cases and programs, as that side's own files define them."""

import json
from dataclasses import replace
from pathlib import Path

from solverlab.solvers import registry
from solverlab.solvers.interface import Result, SolveFunction

from .. import programs, suite
from ..run.rivals import contests_of, own_rivals, registered_rivals
from ..worker.protocol import Message


def cases(request: Message) -> Message:
    """A request for each solver on each instance, with its seeds and its own threshold."""
    chosen = suite.load(request["suite"])
    found = []
    for contest in contests_of(chosen, own_rivals(chosen) + registered_rivals(chosen)):
        settings = contest.case.settings
        named = () if chosen.built_in else settings.solvers or ()
        facts = {"instance": contest.case.instance, "seeds": contest.seeds}
        found += [
            contest.request(rival) | facts | {"threshold": settings.threshold}
            for rival in contest.rivals
            if rival.source.is_users or rival.name in named or not request.get("users_only")
        ]
    return {"cases": found}


def load_programs(request: Message) -> Message:
    """A side's first worker builds them, and leaves a `record` of the failures for the rest."""
    found, record = suite.load(request["suite"]).programs, Path(request["record"])
    if not record.exists():
        failures = programs.build(found)
        record.write_text(json.dumps([failures.get(program) for program in found]))
    for program, failure in zip(found, json.loads(record.read_text()), strict=True):
        solver = programs.solver_of(program)
        registry.add(replace(solver, function=_failing(failure)) if failure else solver)
    return {}


def _failing(why: str) -> SolveFunction:
    return lambda *_: Result("error", message=why)
