"""Suites: what to run, as validated cases."""

import contextlib
import functools
import glob
import itertools
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.interface import CASE_KEYS, Keys, Task
from solverlab.solvers.io import parse
from solverlab.solvers.registry import task_named

from .programs import Program, programs_of
from .suite_file import BUILT_IN, SuiteName, Table, locate, names, read

__all__ = ["BUILT_IN", "Case", "Grid", "Settings", "Suite", "load", "locate"]

MAX_PARAMETER_SETS = 1000  # of a case
MAX_CASES = 100_000
MAX_REPEATS = 10_000  # seeds of a case, and samples of a seed
MAX_RACE_LENGTH = 200
DEFAULT_TIME_LIMIT = 10.0
DEFAULT_MEMORY_BYTES = 4 * 2**30

Grid = tuple[tuple[str, tuple[str, ...]], ...]  # each parameter with its values, as JSON


@dataclass(frozen=True)
class Settings:
    """How the cases of one [[case]] table are run. None leaves the choice to the harness."""

    race: str
    task: str
    solvers: tuple[str, ...] | None
    time_limit: float
    memory_bytes: int
    seeds: tuple[int, ...] | None
    samples: int | None
    params: Grid = ()
    threshold: float | None = None  # for `check`


@dataclass(frozen=True)
class Case:
    """One instance, on which rivals meet."""

    number: int
    settings: Settings
    keys: Keys  # as the suite gave them, with files made absolute
    instance: str
    size: int | None
    normal_keys: Keys
    random: bool
    task_description: str = ""
    file_keys: tuple[str, ...] = ()
    has_cost: bool = False


@dataclass(frozen=True)
class Suite:
    name: str
    path: Path
    cases: list[Case]
    programs: Sequence[Program] = ()
    unclaimed: Sequence[Path] = ()  # matched by a program's `folder`, but lacking what it `needs`

    @functools.cached_property
    def grids(self) -> list[Grid]:
        return list(dict.fromkeys(case.settings.params for case in self.cases))

    @property
    def built_in(self) -> bool:
        return self.path.parent == BUILT_IN


def load(name: SuiteName) -> Suite:
    """Users' tasks must be registered by now."""
    document = read(name)
    cases: list[Case] = []
    for table in document.cases:
        with _located(table, "case"):
            limits = table.values.get("time_limit", DEFAULT_TIME_LIMIT)
            if not (limits := limits if isinstance(limits, list) else [limits]):
                raise InputError("`time_limit` is an empty list")
            under = dict.fromkeys(_settings(table.values, limit) for limit in limits)
            task, room = task_named(next(iter(under)).task), (MAX_CASES - len(cases)) // len(under)
            for keys in _sweep(table.values, task, table.file.parent, room):
                for settings in under:
                    cases.append(_case(len(cases) + 1, settings, task, keys))
    if not cases:
        raise InputError(f"{document.path.name} has no [[case]]")
    programs: dict[tuple[str, str], Program] = {}
    unclaimed: list[Path] = []
    swept = dict.fromkeys(name for case in cases for name, _ in case.settings.params)
    for table in document.programs:
        with _located(table, "program"):
            its_programs, matched = programs_of(table.values, table.file.parent, swept)
            unclaimed += matched
            for program in its_programs:
                first = programs.setdefault((program.task, program.name), program)
                # A folder that fits several tables is the first one's.
                if first != program and not (program.submission and first.folder == program.folder):
                    raise InputError(f"two {program.task} programs are named {program.name!r}")
    claimed = {Path(program.folder) for program in programs.values()}
    unclaimed = [path for path in unclaimed if path not in claimed]
    return Suite(document.path.stem, document.path, cases, [*programs.values()], unclaimed)


@contextlib.contextmanager
def _located(table: Table, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{table.file.name}, {kind} {table.position}: {error}") from None


def _case(number: int, settings: Settings, task: Task[Any, Any], keys: Keys) -> Case:
    problem = task.from_keys(keys)
    return Case(
        number,
        settings,
        keys,
        task.instance(problem),
        task.size(problem),
        task.keys(problem),
        task.is_random(problem),
        task.description,
        tuple(key for key in task.file_keys if key in keys),
        task.has_cost,
    )


def _settings(table: dict[str, Any], time_limit: object) -> Settings:
    if "task" not in table:
        for key in table:
            if "'task'" in str(slip := unknown("key", key, ["task"])):
                raise slip
        raise InputError("it has no `task`")
    task = str(table["task"])
    known = (*CASE_KEYS, *task_named(task).key_names)
    for key in table:
        if key not in known:
            raise unknown("key", key, known)
    race = " ".join(str(table.get("race", "")).split())
    if len(race) > MAX_RACE_LENGTH:
        raise InputError(f"a race's title has at most {MAX_RACE_LENGTH} characters")
    solvers = names("solvers", table["solvers"]) if "solvers" in table else None
    if solvers == ():
        raise InputError("`solvers` is empty; leave it out to run them all")
    samples, threshold = table.get("samples"), table.get("threshold")
    return Settings(
        race=race,
        task=task,
        solvers=solvers,
        time_limit=parse.seconds("time_limit", time_limit),
        memory_bytes=parse.byte_size(
            "memory_limit", table.get("memory_limit", DEFAULT_MEMORY_BYTES)
        ),
        seeds=_seeds(table["seeds"]) if "seeds" in table else None,
        samples=None if samples is None else parse.integer("samples", samples, 1, MAX_REPEATS),
        params=_grid(table.get("params", {})),
        threshold=None if threshold is None else parse.percentage("threshold", threshold),
    )


def _grid(params: object) -> Grid:
    if not isinstance(params, dict):
        raise InputError(
            f"`params` must be a table such as {{ width = [2, 4] }}, not {shown(params)}"
        )
    axes = {name: value if isinstance(value, list) else [value] for name, value in params.items()}
    for name in (name for name, values in axes.items() if not values):
        raise InputError(f"the parameter `{name}` is an empty list")
    if math.prod(map(len, axes.values())) > MAX_PARAMETER_SETS:
        raise InputError(f"`params` sweeps more than the limit of {MAX_PARAMETER_SETS:,} sets")
    return tuple(
        (name, tuple(json.dumps(value, default=str) for value in values))
        for name, values in axes.items()
    )


def _seeds(value: object) -> tuple[int, ...]:
    """A count of seeds from 0, or the seeds themselves."""
    if not isinstance(value, list):
        return tuple(range(parse.integer("seeds", value, 1, MAX_REPEATS)))
    parse.integer("the number of seeds", len(value), 1, MAX_REPEATS)
    return tuple(dict.fromkeys(parse.seed(seed) for seed in value))


def _sweep(table: dict[str, Any], task: Task[Any, Any], folder: Path, allowed: int) -> list[Keys]:
    """The product of a table's lists, refused before it is built if it is too large."""
    axes = {k: _values(k, v, task, folder) for k, v in table.items() if k not in CASE_KEYS}
    if math.prod(map(len, axes.values())) <= allowed:
        points = (dict(zip(axes, p, strict=True)) for p in itertools.product(*axes.values()))
        variants = itertools.chain.from_iterable(map(task.variants, points))
        if len(swept := list(itertools.islice(variants, allowed + 1))) <= allowed:
            return swept
    raise InputError(f"the suite sweeps more than the limit of {MAX_CASES:,} cases")


def _values(key: str, value: object, task: Task[Any, Any], folder: Path) -> list[Any]:
    values = value if isinstance(value, list) else [value]
    if isinstance(value, list) and task.is_one_value(key, value):
        return [values]
    if not values:
        raise InputError(f"`{key}` is an empty list")
    if key in task.file_keys:
        return [file for pattern in names(key, values) for file in _files(pattern, folder)]
    return values


def _files(pattern: str, folder: Path) -> list[str]:
    """The files that a name or a glob matches: beside the suite, else in the current folder."""
    for root in (folder.absolute(), Path.cwd()) if pattern.isprintable() else ():
        for spelling in (glob.escape(pattern), pattern):
            if found := sorted(glob.glob(spelling, root_dir=root)):
                return [str(root / name) for name in found]
    raise InputError(f"no file matches {shown(pattern, 200)}")
