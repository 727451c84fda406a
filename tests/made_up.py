"""Made-up results whose truth is known, for testing the analysis and the reports."""

import csv
import dataclasses
import random
import tempfile
from pathlib import Path

from solverlab.bench.analysis import runs
from solverlab.bench.store.reader import load
from solverlab.bench.store.row import COLUMNS, Row

RUN = {
    "run": "r1",
    "started": "2026-01-01T10:00:00Z",
    "suite": "demo",
    "command": "solverlab bench demo",
    "commit": "abc1234",
    "dirty": False,
    "cpu": "Test CPU",
    "cores": 2,
    "system": "Linux",
    "python": "3.11.7",
    "numba": "0.68.0",
    "numpy": "2.4.6",
    "solverlab": "0.1.0",
}


def timed(solver, seconds, instance="small", *, samples=8, noise=0.01, seed=1, **fields):
    """A solver's samples for one seed, scattered around `seconds`."""
    fields = RUN | {"task": "sort", "size": 10, "status": "solved", "unit": "step"} | fields
    chance = random.Random(f"{solver} {instance} {seed} {fields['run']}")
    return [
        Row(
            solver=solver,
            instance=instance,
            seed=seed,
            sample=sample,
            **fields,
            seconds=seconds * chance.lognormvariate(0, noise),
        )
        for sample in range(samples)
    ]


def failed(solver, status, instance="small", **fields):
    [row] = timed(solver, 1, instance, samples=1, status=status, time_limit=2.0, **fields)
    return [dataclasses.replace(row, seconds=None)]


def save(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([COLUMNS, *(row.cells() for row in rows)])
    return path


def frame_of(rows):
    with tempfile.TemporaryDirectory() as folder:
        return load(save(Path(folder) / "run.csv", rows))


def rows_of(rows):
    """The rows as the analysis takes them."""
    return runs.current(runs.labelled(frame_of(rows)))


def in_turns(times, instance="small", *, sets=6, rounds=4, bias=0.0, first_round=0, numbered=True):
    """Samples taken in turns, on a machine whose speed drifts by far more than its noise."""
    chance, rows = random.Random(f"{times} {instance}"), []
    for worker in range(sets):
        biases = {solver: chance.lognormvariate(0, bias) for solver in times}
        for turn in range(first_round + worker * rounds, first_round + (worker + 1) * rounds):
            drift = chance.lognormvariate(0, 0.25)
            place = {"worker": worker, "round": turn} if numbered else {}
            for solver, seconds in times.items():
                seconds *= drift * biases[solver] * chance.lognormvariate(0, 0.01)
                [row] = timed(
                    solver, seconds, instance, samples=1, noise=0, seed=worker % 3, **place
                )
                rows.append(dataclasses.replace(row, sample=turn))
    return rows
