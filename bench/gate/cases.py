"""Inside a worker: a suite's cases, as that side's own files define them."""

from collections import defaultdict
from dataclasses import replace

from solverlab.solvers.registry import outsiders

from .. import programs, suite
from ..run.rivals import Rival, contests_of, loaded_rivals, own_rivals
from ..sampling.outcome import Message
from ..sampling.source import Source
from ..text import under_limit


def cases(request: Message) -> Message:
    """A request for each solver on each instance, with its seeds and its own threshold.

    The programs are built on the way.
    """
    chosen = suite.load(request["suite"])
    failures = programs.build(chosen.programs)
    built = (replace(each, failure=failures.get(each, "")) for each in chosen.programs)
    files = Source(tuple(str(solver.plugin) for solver in outsiders() if solver.plugin))
    rivals = own_rivals(chosen) + loaded_rivals(files, chosen.grids)
    rivals += [Rival.of_program(Source(program=each), chosen.grids) for each in built]
    found, limits = [], defaultdict(set)
    for case in chosen.cases:
        limits[case.settings.task, case.instance].add(case.settings.time_limit)
    for contest in contests_of(chosen, rivals):
        settings = contest.case.settings
        named = () if chosen.built_in else settings.solvers or ()
        instance = contest.case.instance
        if len(limits[settings.task, instance]) > 1 and contest.case.has_cost:
            instance = under_limit(instance, settings.time_limit)
        facts = {"task": settings.task, "instance": instance, "seeds": contest.seeds}
        found += [
            facts
            | {"solver": rival.label, "threshold": settings.threshold}
            | {"request": contest.request(rival)}
            for rival in contest.rivals
            if rival.source.is_users or rival.name in named or not request["users_only"]
        ]
    return {"cases": found}
