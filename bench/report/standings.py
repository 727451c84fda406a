"""The standings as plain records: for JSON, for a data frame, and as a sheet for a class."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..analysis.ranking import totals
from ..analysis.scopes import Analysis, Scope
from ..store.row import PLUGIN_TASK, cell
from ..store.writer import csv_bytes
from . import words
from .words import records

KEYS = [
    *("race", "task", "solver", "rank", "ratio", "low", "high"),
    *("success", "cost", "verified", "first_failure"),
]
HEADER = f"(submission,)?{','.join(KEYS)}(,machine)?(,time_limit)?,calls_lab,note"  # a pattern
Record = dict[str, Any]


def keys(analysis: Analysis) -> list[str]:
    by_limit = any(scope.time_limit is not None for scope in (*analysis.races, *analysis.tasks))
    return [*KEYS, *["machine"] * analysis.several_machines, *["time_limit"] * by_limit]


def standings(analysis: Analysis) -> list[Record]:
    """Each race's solvers, best first, and then each task's."""
    lines = (line for scope in (*analysis.races, *analysis.tasks) for line in _lines(scope))
    return [{key: line[key] for key in keys(analysis)} for line in lines]


def sheet(analysis: Analysis) -> bytes:
    """In a class, the ranks are among the submissions, and none of those is missing from a race
    that the class entered."""
    rows = analysis.rows
    idle = records(rows[rows["task"] == PLUGIN_TASK].sort_values("status", kind="stable"))
    submissions = [name for name in rows["submission"].unique() if name]
    causes = {row.submission: _cause(row) for row in reversed(idle)}
    entered = set(analysis.ran.loc[analysis.ran["submission"] != "", "task"])
    lines: list[Record] = []
    for scope in (*analysis.races, *analysis.tasks):
        own = list(_lines(scope))
        lines += [line | {"rank": line["class_rank"]} for line in own] if submissions else own
        present = {line["submission"] for line in own}
        absent = {"first_failure": "it has no solver in these cases"}
        lines += [
            _where(scope) | {"submission": name, "success": 0.0} | causes.get(name, absent)
            for name in submissions
            if name not in present and (scope.task in entered or not entered)
        ]
    lines += [
        {"task": PLUGIN_TASK, "submission": row.submission, "success": 0.0} | _cause(row)
        for row in idle
        if not (row.submission and analysis.tasks)
    ]
    columns = [*["submission"] * bool(submissions), *keys(analysis), "calls_lab", "note"]
    return csv_bytes([columns, *([cell(line.get(name)) for name in columns] for line in lines)])


def _cause(row: Any) -> Record:
    return {"solver": row.solver, "first_failure": row.message or row.status}


def _where(scope: Scope) -> Record:
    return {name: getattr(scope, name) for name in ("race", "task", "machine", "time_limit")}


def _lines(scope: Scope) -> Iterator[Record]:
    cases = scope.cases
    places = {line["solver"]: line for field in scope.fields for line in _places(field)}
    own = {each.solver: each for each in records(totals(cases).reset_index())}
    failures = words.first_failures(cases)
    unranked = dict.fromkeys(("rank", "class_rank", "ratio", "low", "high"))
    for solver in places | own:
        total, (failure, message) = own[solver], failures.get(solver, (None, None))
        line = _where(scope) | unranked | places.get(solver, {"solver": solver})
        line |= {
            "success": total.success,
            "cost": total.cost,
            "verified": False if total.unverified else bool(total.checked) or None,
            "first_failure": failure,
            "submission": total.submission,
            "calls_lab": bool(total.calls_lab),
            "note": "; ".join(filter(None, [*words.marks(total), message])),
        }
        yield {key: None if pd.isna(value) else value for key, value in line.items()}


def _places(field: pd.DataFrame) -> Iterator[Record]:
    """Where nobody answers, nobody has a rank. A ratio is to one solver throughout, or absent."""
    answers = field["success"] > 0
    class_answers = answers[field["class_rank"].notna()].any()
    for line in records(field):
        direct = line.shown_against == field["shown_against"].iloc[0]
        yield {
            "solver": line.solver,
            "rank": int(line.rank) if answers.any() else None,
            "class_rank": int(line.class_rank) if class_answers and line.submission else None,
            **{key: getattr(line, f"shown_{key}") for key in ("ratio", "low", "high") if direct},
        }
