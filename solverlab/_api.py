"""The public functions that no private package offers as they stand."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from solverlab.bench.report.summary import Report
from solverlab.bench.run import one_line, runner
from solverlab.bench.run.plan import Plan
from solverlab.bench.store.reader import load
from solverlab.bench.suite_file import SuiteName
from solverlab.solvers.io.files import StrPath
from solverlab.solvers.io.plain import plain


def run(
    suite: SuiteName | None = None,
    *,
    only: str | None = None,
    plugins: StrPath | Iterable[StrPath] = (),
    out: StrPath | None = None,
    resume: bool = False,
    jobs: int = 1,
    cluster: str | None = None,
) -> pd.DataFrame:
    """Run a suite as `solverlab bench` does, and return its rows as `load` would.

    The suite is a name, a file, or a dict of what a file would hold. Tasks and solvers that the
    calling script or notebook has registered take part like a plug-in's.
    The CSV's path is in the frame's `attrs["csv"]`.
    """
    files = [plugins] if isinstance(plugins, str | os.PathLike) else plugins
    finished = runner.run(
        Plan(None if suite is None else plain(suite), only, tuple(map(str, files))),
        out=None if out is None else Path(out),
        resume=resume,
        jobs=jobs,
        cluster=cluster,
        script=True,
        tell=lambda note: warnings.warn(note, stacklevel=4),
    )
    frame = load(finished.csv)
    frame.attrs["csv"] = str(finished.csv)
    return frame


def race(
    *functions: Callable[..., Any],
    args: Sequence[Any] = (),
    check: bool = True,
    time_limit: float = 60,
    out: StrPath | None = None,
) -> Report:
    """Time functions in turns, in fresh processes, and compare what they return.

    Each call gets its own copy of `args`, off the clock. If the outputs differ nobody wins, unless
    `check` is False. `time_limit` is for one call. `out` is a results CSV or a report to write.
    """
    return one_line.race(one_line.functions(functions, args), check, time_limit, out)
