"""A whole run: from a plan to a finished CSV."""

import contextlib
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bench import git, plugins, suite
from bench.run import lineup, roster
from bench.run.crew import Crew
from bench.run.lineup import Entrant, Heat
from bench.run.local import measure_here
from bench.run.plan import RESULTS, Plan, remove_note, run_to_resume
from bench.run.process import ROOT
from bench.store.row import COLUMNS, Row
from bench.store.writer import ResultsFile
from solvers import parse
from solvers.errors import InputError

MAX_JOBS = 256

Earlier = list[dict[str, str]]
Watcher = Callable[[Path, int, int, Heat | None], None]  # the CSV, cases done, all, the next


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
    guests: Sequence[Entrant] = (),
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
            plan = _resumed(plan, results)
        chosen, files = suite.load(plan.suite or "default"), plugins.find(plan.plugins)
        crew = stack.enter_context(contextlib.closing(Crew(job_count)))
        brought, failures = roster.plugin_entrants(crew, files)
        entrants = [*lineup.own_entrants(chosen), *brought, *guests]
        lenient = any(row.status == "error" for row in failures)
        heats = lineup.narrow(lineup.line_up(chosen, entrants, lenient), plan.only)
        earlier = results.earlier if results else []
        todo = _unfinished(heats, earlier)
        if cluster:
            from bench.run.cluster import Cluster

            measured = stack.enter_context(Cluster(cluster)).measure(todo)
        else:
            measured = measure_here(crew, todo, min(job_count, len(todo)) or 1)
        stack.callback(measured.close)
        stamp = new_stamp(chosen.name, plan.command(), _code_folder(files))
        if earlier:
            stamp |= {column: earlier[0][column] for column in ("run", "started")}
        if results is None:
            results = ResultsFile(out or RESULTS / f"{stamp['run']}.csv")
            stack.callback(results.close)
        plan.leave_note(results.path)
        written = {_identity(cells) for cells in earlier}

        def add(rows: list[Row], pictures: dict[str, str]) -> None:
            new = [replace(row, **stamp) for row in rows]
            results.add([r for r in new if not written or _of(r) not in written], pictures)

        add(failures, {})
        for done, heat in enumerate(todo, len(heats) - len(todo)):
            watch(results.path, done, len(heats), heat)
            case = next(measured)
            add(case.rows, case.pictures)
        watch(results.path, len(heats), len(heats), None)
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


def _resumed(plan: Plan, results: ResultsFile) -> Plan:
    plan = plan.completed_from(results.path)
    if plan.suite is None and results.earlier:
        name, command = results.earlier[0]["suite"], results.earlier[0]["command"]
        plan = replace(plan, suite=name)
        if plan.command() != command:  # it had a file or flags, which only the user can give again
            raise InputError(f"to resume {results.path}, add --resume to its command: {command}")
    return plan


def _unfinished(heats: list[Heat], earlier: Earlier) -> list[Heat]:
    """The cases with no rows yet, or with fewer than they should have."""
    found = Counter(cells["case"] for cells in earlier)
    latest = {cells["case"]: cells for cells in earlier}
    todo = []
    for heat in heats:
        cells = latest.get(str(heat.case.number))
        here = heat.case.settings.task, heat.case.instance
        if cells and (cells["task"], cells["instance"].removeprefix("'")) != here:
            raise InputError(
                f"cannot resume: case {heat.case.number} was {cells['task']}/{cells['instance']} "
                f"and is now {'/'.join(here)}; start a new run of the changed suite"
            )
        if not cells or found[cells["case"]] < int(cells["case_rows"]):
            todo.append(heat)
    return todo


def _identity(cells: dict[str, str]) -> tuple[str, ...]:
    return tuple(cells[column] for column in ("case", "solver", "seed", "sample"))


def _of(row: Row) -> tuple[str, ...]:
    return _identity(dict(zip(COLUMNS, row.cells(), strict=True)))
