"""What tests of every package share."""

import contextlib
import csv
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from solverlab._cli.app import run
from solverlab.solvers.registry import solvers_for

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
COMMAND = [sys.executable, "-m", "solverlab"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "COLUMNS": "160"}
for name in ("GITHUB_STEP_SUMMARY", "GITHUB_BASE_REF", "GITHUB_EVENT_PATH"):
    ENVIRONMENT.pop(name, None)

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no reference data in ../shared/data")


def reference_rows(name):
    """The rows of a reference CSV; none where the data is absent, so pair it with `needs_data`."""
    if not DATA.is_dir():
        return []
    with open(DATA / name, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def built_in(task):
    """The names of a task's own solvers, without peers and plug-ins that other tests loaded."""
    solvers = solvers_for(task).values()
    return [s.name for s in solvers if s.built_in]


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Is this a refusal of bad input: status 2, and one line that holds these words?"""
        one_line = len(re.sub(r"(?m)^\[\d+ s\] .*\n", "", self.err).splitlines()) == 1
        return self.status == 2 and one_line and all(word in self.err for word in words)


def cli(*arguments):
    """Run the command in this process, which is quick."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Ran(status, out.getvalue(), err.getvalue())


def spawn(*arguments, cwd=None, **environment):
    """Run the command in a process of its own, as plug-ins and start-up checks need."""
    return _run([*COMMAND, *map(str, arguments)], cwd, environment)


def python(code, cwd=None, **environment):
    return _run([sys.executable, "-c", code], cwd, environment)


def _run(command, cwd, environment):
    variables = ENVIRONMENT | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=600, check=False
    )
    return Ran(done.returncode, done.stdout, done.stderr)
