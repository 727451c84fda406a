"""`--trace FILE`: the steps as JSON, or a replay as one page that needs no network."""

import contextlib
import dataclasses
import itertools
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from solverlab._replay import boards
from solverlab._replay.page import page
from solverlab._replay.recording import Recording, record, traced
from solverlab.bench.sampling.one_off import Order
from solverlab.bench.sampling.outcome import FINISHED
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import source_of
from solverlab.bench.text import counted
from solverlab.solvers.errors import InputError
from solverlab.solvers.interface import Result, Solver
from solverlab.solvers.io.files import writing
from solverlab.solvers.registry import solvers_for, task_of
from solverlab.solvers.runtime import trace
from solverlab.solvers.runtime.budget import Budget

MAX_RIVALS = 3
RIVAL_SECONDS = 3.0
_SLOWDOWN, _SPARE_SECONDS = 20, 30.0  # what noting may cost a solve that finished without it
_EVENTS_AT_ONCE = 50_000


class Solved(NamedTuple):
    """An untraced solve, which is run again for its steps."""

    problem: Any
    solver: Solver
    result: Result


def check_target(path: Path) -> None:
    """Refuse a file that cannot be written, before any time goes into solving."""
    if path.suffix.lower() not in (".json", ".html"):
        raise InputError(f"cannot write {path}: a trace is saved as .json or .html")


def save_trace(path: Path, stages: Sequence[Solved], budget: Budget) -> list[str]:
    """Write the steps of a command's solves. Returns what the user should know of the file."""
    with contextlib.redirect_stdout(sys.stderr):  # a user's task may print
        prepared = [
            stage._replace(problem=task_of(stage.problem).prepare(stage.problem, stage.result.seed))
            for stage in stages
        ]
    with WorkerPool() as pool:
        recordings = [_again(pool, stage, budget) for stage in prepared]
        pairs = list(zip(prepared, recordings, strict=True))
        with writing(path) as file:
            if path.suffix.lower() == ".json":
                _write_json(file, pairs)
            else:
                file.write(page([_replay(pool, *pair, budget) for pair in pairs]).encode())
    return [*filter(None, map(_caveat, recordings)), f"wrote {path}"]


def _record(pool: WorkerPool, stage: Solved, seconds: float | None, budget: Budget) -> Recording:
    problem, solver, result = stage
    order = Order(problem, solver.name, solver.params, result.seed, seconds, budget.memory_bytes)
    return record(pool, traced(source_of(solver)), order)


def _again(pool: WorkerPool, stage: Solved, budget: Budget) -> Recording:
    result = stage.result
    is_finished = result.status in FINISHED
    seconds = result.seconds * _SLOWDOWN + _SPARE_SECONDS if is_finished else budget.seconds
    found = _record(pool, stage, seconds, budget)
    if found.status == "error" and result.status != "error":
        raise InputError(f"cannot trace {stage.solver.label}: {found.message}")
    nodes = result.nodes if result.nodes is not None or found.truncated else found.node_events
    if found.status != result.status == "solved":  # the recording was stopped at its cap
        found.summary = boards.in_words(stage.problem, result.answer)
        found.paths = boards.paths_of(stage.problem, result.answer)
    return dataclasses.replace(
        found,
        status=result.status,
        message=result.message,
        nodes=nodes,
        truncated=found.truncated or result.status == "timeout",
    )


def _caveat(found: Recording) -> str:
    events, noted = len(found.columns["kind"].indexes), found.node_events
    if found.truncated:
        return f"the trace of {found.solver} is cut after {counted(events, 'event')}"
    needed_no_search = found.unit and not found.nodes
    if not events and found.status in FINISHED and not needed_no_search:
        return f"{found.solver} notes no steps, so its trace is empty; see solverlab.note"
    if noted != found.nodes:
        return f"{found.solver} counts {counted(found.nodes or 0, 'node')}, but notes {noted:,}"
    return ""


def _about(stage: Solved) -> dict[str, Any]:
    task = task_of(stage.problem)
    return {"task": task.name, "instance": task.instance(stage.problem), "seed": stage.result.seed}


def _write_json(file: BinaryIO, stages: Sequence[tuple[Solved, Recording]]) -> None:
    """The first stage, with any others under `later`. A piece at a time, as events are many."""
    (stage, found), *later = stages
    keys = ("solver", "status", "unit", "nodes", "truncated")
    head = _about(stage) | {key: getattr(found, key) for key in keys}
    file.write(json.dumps(head).removesuffix("}").encode() + b', "events": [')
    file.writelines(_listed(trace.each_event(found.columns)))
    file.write(b'], "later": [')
    for index, pair in enumerate(later):
        file.write(b", " * (index > 0))
        _write_json(file, [pair])
    file.write(b"]}\n")


def _listed(events: Iterator[trace.Event]) -> Iterator[bytes]:
    comma = b""
    while some := list(itertools.islice(events, _EVENTS_AT_ONCE)):
        yield comma + b"\n" + json.dumps(some)[1:-1].encode()
        comma = b","


def _replay(pool: WorkerPool, stage: Solved, own: Recording, budget: Budget) -> dict[str, Any]:
    """A stage for the page: its own recording, then those of a few rivals to pick from."""
    rivals = [stage._replace(solver=rival) for rival in _rivals(stage)]
    recordings = [own, *(_record(pool, rival, RIVAL_SECONDS, budget) for rival in rivals)]
    return _about(stage) | {
        "description": task_of(stage.problem).description,
        "board": boards.board_of(stage.problem),
        "traces": [each.for_player() for each in recordings],
    }


def _rivals(stage: Solved) -> list[Solver]:
    """The task's classic pair and the user's own solvers, as far as they take this problem."""
    solvers = solvers_for(stage.solver.task)
    named = [solvers[name] for name in boards.PAIRS.get(stage.solver.task, ())]
    named += [solver for solver in solvers.values() if solver.plugin]
    named.sort(key=lambda solver: solver.built_in == stage.solver.built_in)  # ours against theirs
    return [
        solver
        for solver in named
        if solver.label != stage.solver.label
        and not (solver.built_in and solver.refusal(stage.problem))
    ][:MAX_RIVALS]
