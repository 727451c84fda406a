"""A suite's TOML and the suites that it includes, read as far as needs no task to be known."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.interface import CASE_KEYS
from solverlab.solvers.io.files import StrPath, read_text
from solverlab.solvers.io.literals import literal
from solverlab.solvers.io.plain import plain

BUILT_IN = Path(__file__).parent / "suites"
MAX_BYTES = 2**20

SuiteName = StrPath | Mapping[str, Any]  # a built-in one's name, a file, or what a file would hold

_KEYS = ("case", "include", "plugins", "program", "build")


class Table(NamedTuple):
    file: Path
    position: int  # from 1, among its file's tables of its kind
    values: dict[str, Any]


@dataclass
class Document:
    """The tables of included suites come first."""

    path: Path
    cases: list[Table] = field(default_factory=list)
    programs: list[Table] = field(default_factory=list)
    plugins: list[Path] = field(default_factory=list)  # files, folders and globs
    build: str = ""  # for `check`

    @property
    def tasks(self) -> set[str]:
        tables = (*self.cases, *self.programs)
        return {str(table.values["task"]) for table in tables if "task" in table.values}


def locate(name: StrPath) -> Path:
    """The file of a built-in suite's name, or of a path."""
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = Path(name)
    if str(name) in built_in:
        return built_in[str(name)]
    if not path.exists() and not path.suffix and len(path.parts) <= 1:
        raise unknown("suite", str(name), built_in)
    return path


def read(name: SuiteName) -> Document:
    if isinstance(name, Mapping):
        document = Document(Path("suite"))
        _add(document, document.path, plain(name), set())
    else:
        document = Document(locate(name))
        _add(document, document.path, _toml(document.path), set())
    return document


def _toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_BYTES)
    if isinstance(keys := literal(text), dict):
        return dict(plain(keys))
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; use straight quotes" if set("“”‘’") & set(text) else ""  # noqa: RUF001
        hint += "; it has no-break spaces, which TOML does not allow" * ("\xa0" in text)
        raise InputError(f"{path.name} is not valid TOML: {error}{hint}") from None


def _add(document: Document, path: Path, top: dict[str, Any], seen: set[Path]) -> None:
    if path.resolve() in seen:
        raise InputError(f"{path.name} is included twice")
    seen.add(path.resolve())
    for key in top.keys() - set(_KEYS):
        hint = "; put it inside a [[case]]" if key in CASE_KEYS else ""
        raise InputError(f"{path.name}: {unknown('suite key', key, _KEYS)}{hint}")
    for included in names("include", top.get("include", [])):
        beside = path.parent / included
        file = beside if beside.suffix else locate(included)
        _add(document, file, _toml(file), seen)
    plugins = names("plugins", top.get("plugins", []))
    document.plugins += [Path(os.path.abspath(path.parent / name)) for name in plugins]
    document.build = top.get("build", document.build)
    if not isinstance(document.build, str):
        raise InputError(f"`build` must be a command in quotes, not {shown(document.build)}")
    for kind, tables in (("case", document.cases), ("program", document.programs)):
        given = top.get(kind, [])
        for position, values in enumerate(given if isinstance(given, list) else [given], 1):
            if not isinstance(values, dict):
                raise InputError(f"{path.name}: each {kind} must be a [[{kind}]] table")
            for key in values.keys() & {"plugins", "include"}:
                raise InputError(f"{path.name}: put `{key}` at the top, above every [[{kind}]]")
            tables.append(Table(path, position, values))


def names(key: str, value: object) -> tuple[str, ...]:
    given: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in given):
        raise InputError(f"`{key}` must be a list of names in quotes, not {shown(value)}")
    return tuple(dict.fromkeys(given))
