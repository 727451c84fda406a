"""Suites: TOML files that say what to run, read into validated cases."""

import glob
import itertools
import math
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.interface import Keys, Task
from solverlab.solvers.io import parse
from solverlab.solvers.io.files import StrPath, read_text
from solverlab.solvers.registry import task_named

BUILT_IN = Path(__file__).parent / "suites"
MAX_BYTES = 2**20
MAX_CASES = 100_000
MAX_REPEATS = 10_000  # seeds of a case, and samples of a seed
MAX_RACE_LENGTH = 200
DEFAULT_TIME_LIMIT = 10.0
DEFAULT_MEMORY_BYTES = 4 * 2**30

_SETTINGS = ("race", "task", "solvers", "time_limit", "memory_limit", "seeds", "samples")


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


@dataclass(frozen=True)
class Case:
    """One instance, on which rivals meet."""

    number: int
    settings: Settings
    keys: Keys  # as the suite gave them, with files made absolute
    instance: str
    size: int
    normal_keys: Keys
    random: bool


@dataclass(frozen=True)
class Suite:
    name: str
    path: Path
    cases: list[Case]

    @property
    def built_in(self) -> bool:
        return self.path.parent == BUILT_IN


def locate(name: StrPath) -> Path:
    """The file of a built-in suite's name, or of a path."""
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = Path(name)
    if str(name) in built_in:
        return built_in[str(name)]
    if not path.exists() and not path.suffix and len(path.parts) <= 1:
        raise unknown("suite", str(name), built_in)
    return path


def load(name: StrPath) -> Suite:
    path = locate(name)
    cases: list[Case] = []
    for source, position, table in _tables(path, set()):
        try:
            settings = _settings(table)
            kind = task_named(settings.task)
            for keys in _sweep(table, kind, source.parent, MAX_CASES - len(cases)):
                problem = kind.from_keys(keys)
                facts = kind.instance(problem), kind.size(problem), kind.keys(problem)
                cases.append(Case(len(cases) + 1, settings, keys, *facts, kind.is_random(problem)))
        except InputError as error:
            raise InputError(f"{source.name}, case {position}: {error}") from None
    if not cases:
        raise InputError(f"{path.name} has no [[case]]")
    return Suite(path.stem, path, cases)


def _tables(path: Path, seen: set[Path]) -> Iterator[tuple[Path, int, dict[str, Any]]]:
    """Every [[case]] table with its file and position, those of included suites first."""
    try:
        document = tomllib.loads(text := read_text(path, MAX_BYTES))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        hint = "; use straight quotes" if set("“”‘’") & set(text) else ""  # noqa: RUF001
        raise InputError(f"{path.name} is not valid TOML: {error}{hint}") from None
    if path.resolve() in seen:
        raise InputError(f"{path.name} is included twice")
    seen.add(path.resolve())
    for key in document.keys() - {"case", "include"}:
        hint = "; put it inside a [[case]]" if key in _SETTINGS else ""
        raise InputError(f"{path.name}: {unknown('suite key', key, ['case', 'include'])}{hint}")
    for included in _names("include", document.get("include", [])):
        beside = path.parent / included
        yield from _tables(beside if beside.suffix else locate(included), seen)
    tables = document.get("case", [])
    for position, table in enumerate(tables if isinstance(tables, list) else [tables], 1):
        if not isinstance(table, dict):
            raise InputError(f"{path.name}: each case must be a [[case]] table")
        yield path, position, table


def _settings(table: dict[str, Any]) -> Settings:
    if "task" not in table:
        for key in table:
            if "'task'" in str(slip := unknown("key", key, ["task"])):
                raise slip
        raise InputError("it has no `task`")
    task = str(table["task"])
    known = (*_SETTINGS, *task_named(task).key_names)
    for key in table:
        if key not in known:
            raise unknown("key", key, known)
    race = " ".join(str(table.get("race", "")).split())
    if len(race) > MAX_RACE_LENGTH:
        raise InputError(f"a race's title has at most {MAX_RACE_LENGTH} characters")
    solvers = _names("solvers", table["solvers"]) if "solvers" in table else None
    if solvers == ():
        raise InputError("`solvers` is empty; leave it out to run them all")
    samples = table.get("samples")
    return Settings(
        race=race,
        task=task,
        solvers=solvers,
        time_limit=parse.seconds("time_limit", table.get("time_limit", DEFAULT_TIME_LIMIT)),
        memory_bytes=parse.byte_size(
            "memory_limit", table.get("memory_limit", DEFAULT_MEMORY_BYTES)
        ),
        seeds=_seeds(table["seeds"]) if "seeds" in table else None,
        samples=None if samples is None else parse.integer("samples", samples, 1, MAX_REPEATS),
    )


def _names(key: str, value: object) -> tuple[str, ...]:
    names: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"`{key}` must be a list of names in quotes, not {shown(value)}")
    return tuple(dict.fromkeys(names))


def _seeds(value: object) -> tuple[int, ...]:
    """A count of seeds from 0, or the seeds themselves."""
    if not isinstance(value, list):
        return tuple(range(parse.integer("seeds", value, 1, MAX_REPEATS)))
    parse.integer("the number of seeds", len(value), 1, MAX_REPEATS)
    return tuple(dict.fromkeys(parse.seed(seed) for seed in value))


def _sweep(table: dict[str, Any], kind: Task[Any, Any], folder: Path, room: int) -> list[Keys]:
    """The product of a table's lists, refused before it is built if it is too large."""
    axes = {k: _values(k, v, kind, folder) for k, v in table.items() if k not in _SETTINGS}
    if math.prod(map(len, axes.values())) <= room:
        points = (dict(zip(axes, p, strict=True)) for p in itertools.product(*axes.values()))
        variants = itertools.chain.from_iterable(map(kind.variants, points))
        if len(swept := list(itertools.islice(variants, room + 1))) <= room:
            return swept
    raise InputError(f"the suite sweeps more than the limit of {MAX_CASES:,} cases")


def _values(key: str, value: object, kind: Task[Any, Any], folder: Path) -> list[Any]:
    values = value if isinstance(value, list) else [value]
    if not values:
        raise InputError(f"`{key}` is an empty list")
    if key in kind.pair_keys and len(values) == 2 and all(type(v) is int for v in values):
        return [values]
    if key in kind.file_keys:
        return [file for pattern in _names(key, values) for file in _files(pattern, folder)]
    return values


def _files(pattern: str, folder: Path) -> list[str]:
    """The files that a name or a glob matches: beside the suite, else in the current folder."""
    for root in (folder.absolute(), Path.cwd()) if pattern.isprintable() else ():
        for spelling in (glob.escape(pattern), pattern):
            if found := sorted(glob.glob(spelling, root_dir=root)):
                return [str(root / name) for name in found]
    raise InputError(f"no file matches {shown(pattern, 200)}")
