"""Who races in which case, and in what kind of worker each solver lives."""

import fnmatch
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from solverlab.solvers import parameters
from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.interface import Keys, Solver
from solverlab.solvers.registry import solvers_for

from .. import peers
from ..suite import Case, Suite
from ..worker.protocol import Message
from ..worker.source import Source

DEFAULT_SEEDS = (0, 1, 2)


@dataclass(frozen=True)
class Rival:
    """A solver as the parent knows it, without importing its code."""

    task: str
    name: str
    label: str  # in the results: with any parameters, and its file if another has the name
    random: bool
    source: Source
    params: Keys = field(default_factory=dict, compare=False)  # the label tells rivals apart
    plugin: str = ""  # these four only go to the rows
    submission: str = ""
    unit: str = ""
    description: str = ""

    @classmethod
    def of(cls, solver: Solver, source: Source) -> "Rival":
        facts = solver.task, solver.name, solver.label, solver.random, source, solver.params
        return cls(*facts, unit=solver.unit, description=solver.description)


@dataclass(frozen=True)
class Contest:
    """A case with its rivals."""

    case: Case
    rivals: tuple[Rival, ...]

    def name_of(self, rival: Rival) -> str:
        return f"{rival.task}/{self.case.instance}/{rival.label}"

    def request(self, rival: Rival) -> Message:
        """What a worker is asked for a sample, but for the seed."""
        settings, label = self.case.settings, parameters.label(rival.name, rival.params)
        return {
            "task": rival.task,
            "solver": label,
            **({"name": rival.name, "params": rival.params} if rival.params else {}),
            "keys": self.case.keys,
            "time_limit": settings.time_limit,
            "memory_bytes": settings.memory_bytes,
        }

    @property
    def seeds(self) -> tuple[int, ...]:
        """As the suite says; else several, unless nothing can depend on them."""
        matter = self.case.random or any(e.random or e.source.is_users for e in self.rivals)
        return self.case.settings.seeds or (DEFAULT_SEEDS if matter else DEFAULT_SEEDS[:1])


def own_rivals(suite: Suite) -> list[Rival]:
    """The built-in solvers of the suite's tasks, and the peers if it names one."""
    settings = {case.settings for case in suite.cases}
    if any(peers.library_of(name) for each in settings for name in each.solvers or ()):
        peers.load()
    rivals = []
    for task in sorted({each.task for each in settings}):
        for solver in solvers_for(task).values():
            if solver.built_in:
                rivals.append(Rival.of(solver, Source()))
            elif peers.is_peer(solver):
                rivals.append(Rival.of(solver, Source(library=peers.library_of(solver.name))))
    return rivals


def contests_of(suite: Suite, rivals: Iterable[Rival], lenient: bool = False) -> list[Contest]:
    """Give each case its rivals. With `lenient`, a name that nobody has is passed over."""
    everyone = _told_apart(list(rivals))
    chosen = {
        settings: _rivals(
            [e for e in everyone if e.task == settings.task], settings.solvers, suite, lenient
        )
        for settings in dict.fromkeys(case.settings for case in suite.cases)
    }
    return [Contest(case, chosen[case.settings]) for case in suite.cases if chosen[case.settings]]


def _rivals(
    able: list[Rival], names: tuple[str, ...] | None, suite: Suite, lenient: bool
) -> tuple[Rival, ...]:
    if names is None:
        return tuple(e for e in able if not e.source.library)
    chosen = []
    for name in names:
        bearers = [e for e in able if name in (e.name, e.label)]
        if not bearers and not lenient:
            kind = f"{able[0].task} solver"
            raise InputError(f"{suite.path.name}: {unknown(kind, name, (e.label for e in able))}")
        chosen += bearers
    if suite.built_in:  # it cannot name a user's solvers, so they join every case of their task
        chosen += [e for e in able if e.source.is_users]
    return tuple(dict.fromkeys(chosen))


def _told_apart(rivals: list[Rival]) -> list[Rival]:
    """Add as much of the file's path to a label as makes it unique."""
    for depth in range(1, 6):
        uses = Counter((e.task, e.label) for e in rivals)
        rivals = [
            replace(e, label=f"{e.name} ({'/'.join(Path(e.source.plugin).parts[-depth:])})")
            if uses[e.task, e.label] > 1 and e.source.plugin
            else e
            for e in rivals
        ]
    return rivals


def matches(only: str | None, name: str) -> bool:
    return only is None or only == name or fnmatch.fnmatchcase(name, only)


def no_match(only: str, example: str) -> InputError:
    return InputError(
        f"--only {shown(only)} matches no case; it is a glob on task/instance/solver, "
        f"such as {example!r} or '{example.partition('/')[0]}/*'"
    )


def narrow(contests: list[Contest], only: str | None) -> list[Contest]:
    """Keep what the glob matches."""
    narrowed = []
    for contest in contests:
        kept = [e for e in contest.rivals if matches(only, contest.name_of(e))]
        narrowed += [Contest(contest.case, tuple(kept))] if kept else []
    if only is not None and contests and not narrowed:
        raise no_match(only, contests[0].name_of(contests[0].rivals[0]))
    return narrowed
