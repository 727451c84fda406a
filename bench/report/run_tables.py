"""The tables about a run itself: what went wrong, what was skipped, and where it ran."""

import pandas as pd

from ..analysis import runs
from ..store.row import PLUGIN_TASK
from ..text import counted
from . import words
from .document import MAX_ROWS, Cell, Line, Table, left_out
from .words import clipped, records


def _incidents(title: str, found: pd.DataFrame, folded: bool = False) -> Table:
    rows: list[Line] = [
        {
            "solver": Cell(clipped(row.solver), aside=clipped(row.task)),
            "what": "did not load" if row.task == PLUGIN_TASK else words.FAULTS.get(row.status, ""),
            "first on": words.failing_input(row) if row.task != PLUGIN_TASK else "",
            "cases": f"{row.instances:,}",
            "why": clipped(row.message, 300),
        }
        for row in records(found.head(MAX_ROWS))
    ]
    wordy = ("solver", "what", "first on", "why")
    return Table(title, rows, wordy, left_out(len(found), len(rows)), folded)


def faults(rows: pd.DataFrame) -> Table:
    return _incidents("Wrong answers and crashes", runs.faults(rows))


def skipped(rows: pd.DataFrame) -> Table:
    refusals = runs.refusals(rows).assign(seed=None)
    return _incidents(f"Skipped: {counted(len(refusals), 'solver')}", refusals, folded=True)


def marked(rows: pd.DataFrame, mark: str) -> Table:
    title, note = words.MARKED[mark]
    found = runs.marked(rows, mark)
    by_case = mark == "unverified"
    lines: list[Line] = [
        {
            "solver": clipped(row.solver),
            "task": clipped(row.task),
            "first on": clipped(row.instance) * by_case,
            "cases": f"{row.instances:,}" * by_case,
        }
        for row in records(found.head(MAX_ROWS))
    ]
    note = f"{note} {left_out(len(found), len(lines))}".strip()
    return Table(title, lines, ("solver", "task", "first on"), note)


def provenance(rows: pd.DataFrame) -> Table:
    """Where, on what and how each run was made."""
    made = rows.drop_duplicates(["order", "machine"]).sort_values("order", ascending=False)
    lines: list[Line] = []
    for run in records(made.head(MAX_ROWS).astype({"dirty": object})):
        versions = {name: getattr(run, name) for name in ("solverlab", "python", "numba", "numpy")}
        command = run.command or (f"solverlab bench {run.suite}" if run.suite else "")
        lines.append(
            {
                "run": clipped(run.started.replace("T", " ").replace("Z", " UTC") or run.run),
                "machine": clipped(run.machine, 200),
                "versions": ", ".join(f"{n} {clipped(v, 20)}" for n, v in versions.items() if v),
                "commit": clipped(run.commit)[:12]
                + " with uncommitted changes" * (run.dirty is True),
                "reproduce with": Cell(clipped(command, 400), code=True),
            }
        )
    return Table("", lines, tuple(lines[0]) if lines else (), left_out(len(made), len(lines)))
