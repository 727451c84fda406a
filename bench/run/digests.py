"""Short names for the suite and the code behind a row, by which a change to either shows."""

import functools
import hashlib
from dataclasses import replace
from pathlib import Path

from solverlab.solvers.runtime.caches import digest_files

from .. import plugins
from ..layout import BENCH, SOLVERS
from ..sampling.source import Source
from ..suite import Suite

_LENGTH = 8


def lab_digest() -> str:
    """Names the solvers, checkers and harness as they are on this machine's disk."""
    found = (path for folder in (SOLVERS, BENCH) for path in folder.rglob("*.[pch]*"))
    return digest_files(sorted(path for path in found if path.suffix in (".py", ".c", ".h")))


def suite_digest(suite: Suite) -> str:
    """Of what it means, so that a new comment or another order of its keys is no change."""
    cases = [
        (replace(case.settings, threshold=None), case.instance, sorted(case.normal_keys.items()))
        for case in suite.cases
    ]
    return _short(repr(cases))


class CodeDigests:
    """`lab` for a built-in solver, and `lab+own` for a user's."""

    def __init__(self) -> None:
        self.lab = _short(lab_digest())
        self.of = functools.cache(self._of)

    def _of(self, source: Source) -> str:
        if not source.is_users:
            return self.lab
        files = python_files(source) + (source.program.sources() if source.program else [])
        table = source.program and replace(source.program, folder="")
        return f"{self.lab}+{_short(digest_files(files) + repr(table) + source.script_digest)}"


def python_files(source: Source) -> list[Path]:
    files = [*source.task_files, *source.plugins]
    return [found for file in files for found in plugins.sources(Path(file), source.folders)]


def _short(text: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "h" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[: _LENGTH - 1]
