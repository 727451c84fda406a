"""A whole run: from a plan to a finished CSV."""

import contextlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import parse

from .. import git, plugins, suite
from ..layout import ROOT
from ..store.paths import RESULTS
from ..store.row import Row
from ..store.writer import ResultsFile
from ..worker.pool import WorkerPool
from . import discovery, resuming, rivals
from .local import measure_here
from .plan import Plan, remove_note, run_to_resume
from .rivals import Contest, Rival

MAX_JOBS = 256

Watcher = Callable[[Path, int, int, Contest | None], None]  # the CSV, cases done, all, the next


@dataclass(frozen=True)
class Finished:
    csv: Path
    rows: int


def run(
    plan: Plan,
    *,
    out: Path | None = None,
    resume: bool = False,
    jobs: object = 1,
    cluster: str | None = None,
    guests: Sequence[Rival] = (),
    watch: Watcher = lambda *_: None,
) -> Finished:
    """Measure every case of the plan that `out` does not hold yet."""
    job_count = parse.integer("jobs", jobs, 1, MAX_JOBS)
    if cluster and job_count > 1:
        raise InputError("give --jobs or --cluster, not both: a cluster's workers set their own")
    if out is not None and out.suffix.lower() != ".csv":
        raise InputError(f"results go to a .csv file, not {out}")
    with contextlib.ExitStack() as stack:
        results = None
        if resume:
            results = ResultsFile(run_to_resume(out), resume=True)
            stack.callback(results.close)
            plan = resuming.resumed(plan, results)
        chosen, files = suite.load(plan.suite or "default"), plugins.find(plan.plugins)
        pool = stack.enter_context(contextlib.closing(WorkerPool(job_count)))
        brought, failures = discovery.plugin_rivals(pool, files)
        everyone = [*rivals.own_rivals(chosen), *brought, *guests]
        lenient = any(row.status == "error" for row in failures)
        contests = rivals.narrow(rivals.contests_of(chosen, everyone, lenient), plan.only)
        earlier = results.earlier if results else []
        todo = resuming.unfinished(contests, earlier)
        if cluster:
            from .cluster import Cluster

            measured = stack.enter_context(Cluster(cluster)).measure(todo)
        else:
            measured = measure_here(pool, todo, min(job_count, len(todo)) or 1)
        stack.callback(measured.close)
        stamp = new_stamp(chosen.name, plan.command(), _code_folder(files))
        if earlier:
            stamp |= {column: earlier[0][column] for column in ("run", "started")}
        if results is None:
            results = ResultsFile(out or RESULTS / f"{stamp['run']}.csv")
            stack.callback(results.close)
        plan.leave_note(results.path)
        is_new = resuming.unwritten(earlier)

        def add(rows: list[Row], pictures: dict[str, str]) -> None:
            results.add([replace(row, **stamp) for row in rows if is_new(row)], pictures)

        add(failures, {})
        for done, contest in enumerate(todo, len(contests) - len(todo)):
            watch(results.path, done, len(contests), contest)
            case = next(measured)
            add(case.rows, case.pictures)
        watch(results.path, len(contests), len(contests), None)
        remove_note(results.path)
        return Finished(results.path, results.row_count)


def new_stamp(suite_name: str, command: str, code: Path) -> dict[str, Any]:
    """The columns that all rows of a new run share. `code` is a folder of the code it measures."""
    now = datetime.now(UTC)
    commit, dirty = git.state(code)
    return {
        "run": f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        "started": f"{now:%Y-%m-%dT%H:%M:%SZ}",
        "suite": suite_name,
        "command": command,
        "commit": commit,
        "dirty": dirty,
    }


def _code_folder(plugin_files: list[Path]) -> Path:
    """Whose history matters: the user's solvers, else the lab's own checkout."""
    if plugin_files:
        return plugin_files[0].parent
    return ROOT if (ROOT / ".git").exists() else Path.cwd()
