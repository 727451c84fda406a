"""What a run was asked to do, and the note beside its CSV through which it can be resumed."""

import contextlib
import json
import os
import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from solverlab.solvers.io.files import replacing

from .. import suite_file
from ..store.paths import RESULTS

_NOTE_SUFFIX = ".unfinished.json"
_NOTE_MARK = rb'\{"suite": .*, "only": .*, "plugins": \['


@dataclass(frozen=True)
class Plan:
    suite: str | dict[str, Any] | None = (
        None  # None: the default suite or, on resuming, the run's own
    )
    only: str | None = None
    plugins: tuple[str, ...] = ()
    python: str | None = None  # these two are for pytest benchmarks
    arguments: tuple[str, ...] = ()

    def command(self) -> str:
        """The command line that repeats the run, with no path of this machine."""
        if isinstance(self.suite, dict):
            return "solverlab.run({...})"
        words = ["solverlab", "bench", _portable(self.suite or "default")]
        words += ["--only", self.only] if self.only else []
        for plugin in self.plugins:
            words += ["--plugin", _portable(plugin)]
        return shlex.join(words + ["--", *self.arguments] * bool(self.arguments))

    def leave_note(self, csv: Path) -> None:
        name = self.suite or "default"
        if isinstance(name, str) and suite_file.locate(name).parent != suite_file.BUILT_IN:
            name = os.path.abspath(name)
        plugins = tuple(map(os.path.abspath, self.plugins))
        anywhere = replace(self, suite=name, plugins=plugins)
        # Without the note, resuming needs the arguments again.
        with contextlib.suppress(OSError), replacing(_note(csv, quiet=False)) as file:
            file.write(json.dumps(asdict(anywhere)).encode())

    def completed_from(self, csv: Path) -> "Plan":
        """This plan, with whatever it leaves open taken from the unfinished run's."""
        try:
            noted = json.loads(_note(csv).read_text())
            plugins = self.plugins or tuple(noted["plugins"])
            python = self.python or noted.get("python")
            arguments = self.arguments or tuple(noted.get("arguments", ()))
            suite, only = self.suite or noted["suite"], self.only or noted["only"]
            return Plan(suite, only, plugins, python, arguments)
        except (OSError, ValueError, KeyError, TypeError):
            return self


def remove_note(csv: Path) -> None:
    _note(csv).unlink(missing_ok=True)


def run_to_resume(out: Path | None) -> Path:
    """The named CSV; else the newest unfinished one in results/; else the newest there."""
    if out is not None:
        if not out.is_file():
            raise InputError(f"there is no run to resume in {out}")
        return out
    runs = [(_note(csv).exists(), csv.stat().st_mtime, csv) for csv in RESULTS.glob("*.csv")]
    if not runs:
        raise InputError(f"there is no run to resume in {RESULTS}/; name one with --out")
    return max(runs)[-1]


def _note(csv: Path, quiet: bool = True) -> Path:
    return outputs.derived(csv.with_suffix(_NOTE_SUFFIX), _NOTE_MARK, quiet)


def _portable(name: str) -> str:
    path = Path(os.path.abspath(name))
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
