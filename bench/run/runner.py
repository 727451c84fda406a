"""A whole run: from a plan to a finished CSV."""

import contextlib
import queue
import secrets
import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import parse

from .. import git, scratch
from ..analysis.baseline import resolved
from ..layout import ROOT
from ..sampling.pool import Dismissed, WorkerPool
from ..sampling.sessions import Sessions
from ..store.paths import RESULTS
from ..store.row import Row
from ..store.writer import ResultsFile
from . import planning, resuming
from .measure import Measured, measure
from .plan import Plan, remove_note, run_to_resume
from .resuming import CodeDigests, suite_digest
from .rivals import Contest

MAX_JOBS = 256

Watcher = Callable[[Path, int, int, Contest | None], None]  # the CSV, cases done, all, the next
CASES_IN_A_SESSION = 50  # of pytest; their rows are written together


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
    baseline: str | None = None,
    script: bool = False,
    tell: Callable[[str], None] = lambda _: None,
    watch: Watcher = lambda *_: None,
) -> Finished:
    """Measure every case of the plan that `out` does not hold yet.

    `script` lets the calling script's solvers take part, and `tell` is given notes for the user.
    """
    job_count = parse.integer("jobs", jobs, 1, MAX_JOBS)
    if cluster and job_count > 1:
        raise InputError("give --jobs or --cluster, not both: a cluster's workers set their own")
    if out is not None and out.suffix.lower() != ".csv":
        raise InputError(f"results go to a .csv file, not {out}")
    with contextlib.ExitStack() as stack:
        stack.callback(scratch.remove_abandoned)  # those of the workers, once they have ended
        results = None
        if resume:
            results = ResultsFile(run_to_resume(out), resume=True)
            stack.callback(results.close)
            plan = resuming.resumed(plan, results)
        pool = stack.enter_context(WorkerPool(job_count))
        schedule = planning.schedule(plan, pool, script=script)
        if schedule.sessions:
            if cluster:
                raise InputError("pytest benchmarks run in your own folder, not on a cluster")
            tell(f"the benchmarks run in {schedule.python}, one session at a time")
            job_count = pool.jobs = 1
        contests, digests = schedule.contests, CodeDigests()
        if baseline is not None:
            resolved(baseline, (rival.label for contest in contests for rival in contest.rivals))
        earlier = results.earlier if results else []
        todo = resuming.unfinished(contests, earlier)
        resuming.refuse_changes(schedule, digests, earlier)
        if earlier and not earlier[0]["code_digest"]:
            tell("this run was begun by version 0.1, so its code cannot be compared with today's")
        for source in {rival.source for contest in todo for rival in contest.rivals}:
            digests.of(source)  # now, before anything can be edited
        if cluster:
            from .cluster import Cluster

            measured = stack.enter_context(Cluster(cluster)).measure(todo)
        else:
            measured = _measure_here(pool, todo, min(job_count, len(todo)) or 1, schedule.sessions)
        stack.callback(measured.close)
        stamp = new_stamp(
            schedule.suite.name, plan.command(), schedule.users_folder or _own_folder()
        )
        stamp["suite_digest"] = suite_digest(schedule.suite)
        if earlier:
            stamp |= {column: earlier[0][column] for column in ("run", "started")}
        if results is None:
            results = ResultsFile(out or RESULTS / f"{stamp['run']}.csv")
            stack.callback(results.close)
        plan.leave_note(results.path)
        is_new = resuming.unwritten(earlier)

        numbered = {contest.case.number: contest for contest in todo}

        def stamped(row: Row) -> Row:
            rivals = numbered[row.case].rivals if row.case else ()
            codes = (digests.of(rival.source) for rival in rivals if rival.label == row.solver)
            return replace(row, **stamp, code_digest=next(codes, digests.lab))

        def add(rows: list[Row], pictures: dict[str, str]) -> None:
            results.add([stamped(row) for row in rows if is_new(row)], pictures)

        add(schedule.absent, {})
        for done, contest in enumerate(todo, len(contests) - len(todo)):
            watch(results.path, done, len(contests), contest)
            case = next(measured)
            add(case.rows, case.pictures)
            for row, answer in case.answers:
                results.keep_answer(stamped(row), answer)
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


def _own_folder() -> Path:
    """Whose history matters where users brought nothing: the lab's own checkout."""
    return ROOT if (ROOT / ".git").exists() else Path.cwd()


def _measure_here(
    pool: WorkerPool, contests: list[Contest], jobs: int, sessions: Sessions | None
) -> Generator[Measured, None, None]:
    """Each case's rows as it finishes. All its rivals stay in one job; `pool` serves the first."""
    if jobs == 1:  # with no thread, the next case waits until this one is written
        step = CASES_IN_A_SESSION if sessions else 1
        for start in range(0, len(contests), step):
            yield from measure(pool, contests[start : start + step], sessions)
        return
    pools = [pool, *(WorkerPool(jobs) for _ in range(jobs - 1))]
    waiting: queue.SimpleQueue[Contest] = queue.SimpleQueue()
    finished: queue.SimpleQueue[Measured | BaseException] = queue.SimpleQueue()
    for contest in contests:
        waiting.put(contest)

    def work(own: WorkerPool) -> None:
        try:
            with contextlib.suppress(queue.Empty, Dismissed):
                while True:
                    finished.put(measure(own, [waiting.get_nowait()])[0])
        except BaseException as error:
            finished.put(error)

    try:
        for own in pools:
            threading.Thread(target=work, args=(own,), daemon=True).start()
        for _ in contests:
            if isinstance(measured := finished.get(), BaseException):
                raise measured
            for row in measured.rows:
                row.jobs = jobs
            yield measured
    finally:
        for own in pools:
            own.close()
