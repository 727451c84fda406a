"""Who races in which case, and in what kind of worker each solver lives."""

import fnmatch
import itertools
import json
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from solverlab.solvers import parameters
from solverlab.solvers.errors import InputError, TaskError, shown, unknown
from solverlab.solvers.interface import Keys, Solver
from solverlab.solvers.io.plain import plain
from solverlab.solvers.registry import outsiders, solvers_for, task_named

from .. import peers
from ..sampling.outcome import Message
from ..sampling.source import Source

if TYPE_CHECKING:  # a worker that is asked for its rivals need not import these
    from ..programs import Program
    from ..suite import Case, Grid, Settings, Suite

DEFAULT_SEEDS = (0, 1, 2)


class Sweeps(NamedTuple):
    """A case's `params`, as the sets of values that a solver takes. They are worked out where it
    is imported, since its annotations convert the values."""

    parameters: tuple[str, ...] = ()
    points: dict["Grid", list[Keys]] = {}  # noqa: RUF012
    faults: dict["Grid", str] = {}  # noqa: RUF012

    @classmethod
    def of(cls, solver: Solver, grids: Iterable["Grid"]) -> "Sweeps":
        sweeps = cls(tuple(parameters.declared(solver.function)), {}, {})
        for grid in filter(None, grids):
            axes = {name: values for name, values in grid if name in sweeps.parameters}
            sweeps.points[grid] = []
            for point in _points(axes):
                try:
                    point = plain(solver.with_params(point).params)
                except InputError as error:
                    sweeps.faults.setdefault(grid, f"for {solver.name}, {error}")
                sweeps.points[grid].append(point)
        return sweeps

    @classmethod
    def of_program(cls, program: "Program", grids: Iterable["Grid"]) -> "Sweeps":
        sweeps = cls(tuple(program.parameters), {}, {})
        for grid in grids:
            axes = {name: values for name, values in grid if name in sweeps.parameters}
            sweeps.points[grid] = [*_points(axes)]
            for name in {*sweeps.parameters} - axes.keys() - json.loads(program.defaults).keys():
                sweeps.faults[grid] = f"a case's `params` gives {program.name} no {{{name}}}"
        return sweeps


def _points(axes: dict[str, tuple[str, ...]]) -> Iterator[Keys]:
    for values in itertools.product(*axes.values()):
        yield dict(zip(axes, map(json.loads, values), strict=True))


@dataclass(frozen=True)
class Rival:
    """A solver, a program or a test as the parent knows it, without importing its code."""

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
    sweeps: Sweeps = field(default=Sweeps(), compare=False, repr=False)

    @classmethod
    def of(cls, solver: Solver, source: Source, grids: Iterable["Grid"] = ()) -> "Rival":
        facts = solver.task, solver.name, solver.label, solver.random, source, solver.params
        return cls(
            *facts,
            unit=solver.unit,
            description=solver.description,
            sweeps=Sweeps.of(solver, grids),
        )

    @classmethod
    def of_program(cls, source: Source, grids: Iterable["Grid"] = ()) -> "Rival":
        program = source.program
        line = f"The program {shlex.join(program.words)}"
        facts = program.task, program.name, program.name, program.random, source
        return cls(*facts, description=line, sweeps=Sweeps.of_program(program, grids))


@dataclass(frozen=True)
class Contest:
    """A case with its rivals."""

    case: "Case"
    rivals: tuple[Rival, ...]
    reference: Rival | None = None  # of a user's task; it need not be among the rivals

    def name_of(self, rival: Rival) -> str:
        return f"{rival.task}/{self.case.instance}/{rival.label}"

    def request(self, rival: Rival) -> Message:
        """What a worker is asked for a sample, but for the seed."""
        settings, keys = self.case.settings, self.case.keys
        request = {"time_limit": settings.time_limit, "memory_bytes": settings.memory_bytes}
        request |= {"has_cost": True} if self.case.has_cost else {}
        if rival.source.tests:
            return request | {"test": keys[rival.name]}
        if rival.source.program:
            return request | {
                "task": rival.task,
                "keys": keys,
                "program": asdict(rival.source.program),
                "params": rival.params,
            }
        return request | {
            "task": rival.task,
            "keys": keys,
            "solver": rival.name,
            "params": rival.params,
        }

    @property
    def seeds(self) -> tuple[int, ...]:
        """As the suite says; else several, unless nothing can depend on them."""
        matter = self.case.random or any(e.random or e.source.is_users for e in self.rivals)
        return self.case.settings.seeds or (DEFAULT_SEEDS if matter else DEFAULT_SEEDS[:1])


def own_rivals(suite: "Suite") -> list[Rival]:
    """The built-in solvers of the suite's tasks, and the peers if it names one."""
    settings = {case.settings for case in suite.cases}
    if any(peers.library_of(name) for each in settings for name in each.solvers or ()):
        peers.load()
    rivals = []
    for task in sorted({each.task for each in settings}):
        for solver in solvers_for(task).values():
            if solver.built_in:
                rivals.append(Rival.of(solver, Source(), suite.grids))
            elif peers.is_peer(solver):
                rivals.append(
                    Rival.of(solver, Source(library=peers.library_of(solver.name)), suite.grids)
                )
    return rivals


def loaded_rivals(source: Source, grids: Iterable["Grid"], _: object = None) -> list[Rival]:
    """In a worker that has loaded the source's plug-ins."""
    own = (solver for solver in outsiders() if str(solver.plugin) in source.plugins)
    return [Rival.of(each, replace(source, plugins=(str(each.plugin),)), grids) for each in own]


def contests_of(suite: "Suite", rivals: Iterable[Rival], lenient: bool = False) -> list[Contest]:
    """Give each case its rivals. With `lenient`, a name that nobody has is passed over."""
    everyone, chosen = _told_apart(list(rivals)), {}
    for settings in dict.fromkeys(case.settings for case in suite.cases):
        able = [rival for rival in everyone if rival.task == settings.task]
        try:
            named = _named(able, settings, suite.built_in, lenient)
            chosen[settings] = _swept(named, settings.params, lenient), _reference(able, lenient)
        except InputError as error:
            raise InputError(f"{suite.path.name}: {error}") from None
    return [
        Contest(case, *chosen[case.settings]) for case in suite.cases if chosen[case.settings][0]
    ]


def _named(able: list[Rival], settings: "Settings", all_users: bool, lenient: bool) -> list[Rival]:
    """A built-in suite cannot name a user's solvers, so `all_users` join its cases."""
    if not able and not lenient:
        raise InputError(f"the task {settings.task!r} has no solver; mark one with @solver")
    if settings.solvers is None:
        return [rival for rival in able if not rival.source.library]
    chosen = []
    for name in settings.solvers:
        bearers = [rival for rival in able if name in (rival.name, rival.label)]
        if not bearers and not lenient:
            raise unknown(f"{settings.task} solver", name, (rival.label for rival in able))
        chosen += bearers
    return chosen + [rival for rival in able if all_users and rival.source.is_users]


def _swept(rivals: list[Rival], grid: "Grid", lenient: bool) -> tuple[Rival, ...]:
    """Each rival once for each set of values that it takes."""
    taken = dict.fromkeys(name for rival in rivals for name in rival.sweeps.parameters)
    for name in (name for name, _ in grid if name not in taken and not lenient):
        hint = f"; they take {', '.join(taken)}" if taken else ""
        raise InputError(f"none of the case's solvers takes the parameter {name!r}{hint}")
    swept = []
    for rival in rivals:
        if grid in rival.sweeps.faults and not rival.submission:  # a student's is that one's error
            raise InputError(rival.sweeps.faults[grid])
        for params in rival.sweeps.points.get(grid, [{}]):
            label = parameters.label(rival.name, params) + rival.label.removeprefix(rival.name)
            swept.append(replace(rival, label=label, params=params, sweeps=Sweeps()))
    return tuple(dict.fromkeys(swept))


def _reference(able: list[Rival], lenient: bool) -> Rival | None:
    """The task's own file has the first claim to the name, and a submission has none."""
    if not able or (task := task_named(able[0].task)).reference is None:
        return None
    bearers = [rival for rival in able if rival.name == task.reference and not rival.submission]
    if not bearers and not lenient:
        raise TaskError(
            f"the task {task.name!r} is at fault: its reference {task.reference!r} is not a solver "
            "of a file that was named"
        )
    return min(bearers, key=lambda rival: rival.source.plugin != str(task.plugin), default=None)


def _told_apart(rivals: list[Rival]) -> list[Rival]:
    """Add as much of the file's path to a label as makes it unique, and its submission at least."""
    for depth in range(1, 6):
        uses = Counter((rival.task, rival.label) for rival in rivals)
        rivals = [
            replace(rival, label=f"{rival.name} ({_path_end(rival, depth)})")
            if uses[rival.task, rival.label] > 1 and rival.source.plugin
            else rival
            for rival in rivals
        ]
    return rivals


def _path_end(rival: Rival, depth: int) -> str:
    parts = Path(rival.source.plugin).parts
    folder = rival.submission.rpartition("/")[2]
    least = parts[::-1].index(folder) + 1 if folder in parts else 1
    return "/".join(parts[-max(depth, least) :])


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
        narrowed += [replace(contest, rivals=tuple(kept))] if kept else []
    if only is not None and contests and not narrowed:
        raise no_match(only, contests[0].name_of(contests[0].rivals[0]))
    return narrowed
