"""Reading a [[program]] table, and putting a problem's values into its texts."""

import glob
import json
import os
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.registry import MAX_NAME_LENGTH, solvers_for, task_named

_KEYS = ("name", "task", "folder", "needs", "build", "run", "stdin", "output", "random", "params")
_PLACE = re.compile(r"\{(\{[A-Za-z_]\w*\})\}|\{([A-Za-z_]\w*)\}")  # {{name}} is the text {name}
_SOURCE_SUFFIXES = re.compile(
    r"\.(c|cc|cpp|cxx|h|hpp|cs|go|hs|java|jl|js|kt|lua|ml|pl|py|rb|rs|scala|sh|swift|ts|zig)"
)


@dataclass(frozen=True)
class Program:
    name: str
    task: str
    folder: str  # it is built and run here
    words: tuple[str, ...]
    build: str = ""
    stdin: str = ""
    output: str = ""
    submission: str = ""  # its name, if it is one of a class's folders
    failure: str = ""  # of its build, where that is no reason to leave it out
    random: bool = False
    defaults: str = "{}"  # of its parameters, as JSON

    @property
    def names(self) -> list[str]:
        """Of the values that it is given."""
        texts = [*self.words, self.stdin, self.output]
        return [*dict.fromkeys(n for text in texts for _, n in _PLACE.findall(text) if n)]

    @property
    def parameters(self) -> list[str]:
        return [name for name in self.names if name not in _names_of(self.task)]

    def files(self) -> list[Path]:
        """All in its folder that is not hidden."""
        found: list[Path] = []
        for place, inner, names in os.walk(self.folder):
            inner[:] = sorted(name for name in inner if name[0] != "." and name != "results")
            found += (Path(place, name) for name in sorted(names) if name[0] != ".")
        return [file for file in found if file.is_file()]

    def sources(self) -> list[Path]:
        """Its code as far as names can tell: not what building or running it writes."""
        named = [Path(self.folder, word) for word in self.words if not self.build]
        code = [file for file in self.files() if _SOURCE_SUFFIXES.fullmatch(file.suffix)]
        own = [
            file for file in named if file.suffix not in (".txt", "") or os.access(file, os.X_OK)
        ]
        return [*code, *filter(os.path.isfile, own)]


def programs_of(
    table: dict[str, Any], beside: Path, swept: Iterable[str] = ()
) -> tuple[list[Program], list[Path]]:
    """One program, or one for each folder that `folder` matches; and all that it matches.
    `swept` names the parameters that the suite's cases give."""
    table = dict(table)
    is_random, defaults = table.pop("random", False), table.pop("params", {})
    if not isinstance(is_random, bool):
        raise InputError(f"`random` must be true or false, not {shown(is_random)}")
    if not isinstance(defaults, dict) or any(isinstance(v, list) for v in defaults.values()):
        raise InputError("`params` takes one value each, as { width = 4 }; sweep in a [[case]]")
    for key, value in table.items():
        if key not in _KEYS:
            raise unknown("program key", key, _KEYS)
        if not isinstance(value, str) or "\0" in value:
            raise InputError(f"`{key}` must be text in quotes, not {shown(value)}")
    for key in ("task", "run", *(() if "folder" in table else ("name",))):
        if not table.get(key, "").strip():
            raise InputError(f"it has no `{key}`")
    try:
        words = tuple(shlex.split(table["run"]))
    except ValueError as error:
        raise InputError(f"`run` cannot be split into words: {str(error).lower()}") from None
    texts = {key: table.get(key, "") for key in ("build", "stdin", "output")}
    model = Program("", table["task"], "", words, **texts, random=is_random)
    model = replace(model, defaults=json.dumps(defaults, default=str))
    known = [*dict.fromkeys([*_names_of(model.task), *defaults, *swept])]
    for name in (name for name in model.names if name not in known):
        raise InputError(f"{unknown('value', name, known)} (for the text, write {{{{{name}}}}})")
    matched, needs = _matched(table.get("folder"), beside.absolute()), table.get("needs")
    folders = [path for path in matched if path.is_dir()]
    folders = [f for f in folders if not needs or glob.glob(needs, root_dir=f, recursive=True)]
    if "name" in table and len(folders) > 1:
        raise InputError("leave `name` out where `folder` matches several: each takes its own")
    programs = []
    for folder in folders:
        name = table.get("name") or " ".join(folder.name.split())[:MAX_NAME_LENGTH]
        submission = "" if "name" in table else folder.name
        if (taken := solvers_for(table["task"]).get(name)) and taken.built_in:
            if not submission:
                raise InputError(f"{name!r} is a built-in {taken.task} solver; choose another name")
            name += "/"
        programs.append(replace(model, name=name, folder=str(folder), submission=submission))
    return programs, matched


def _matched(pattern: str | None, beside: Path) -> list[Path]:
    if not pattern:
        return [beside]
    spelling = glob.escape(pattern) if (beside / pattern).is_dir() else pattern
    names = sorted(glob.glob(spelling, root_dir=beside))
    matched = [Path(os.path.abspath(beside / name)) for name in names]
    if not any(path.is_dir() for path in matched):
        raise InputError(f"no folder matches {shown(pattern, 200)}")
    return [path for path in matched if path.name != "__pycache__"]


def _names_of(task_name: str) -> list[str]:
    task = task_named(task_name)
    return [*task.key_names, *task.program_names, "seed", "time_limit"]


def filled(text: str, value_of: Callable[[str], str]) -> str:
    return _PLACE.sub(lambda place: place[1] or value_of(place[2]), text)
