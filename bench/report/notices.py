"""What a reader must know before trusting the results: what failed, is in doubt, or did not run."""

from typing import Any

import pandas as pd

from ..analysis import runs
from ..store.row import PLUGIN_TASK
from ..text import counted
from .document import Notice
from .words import clipped, failing_input, listed, records

_FAULTS = {"wrong": "wrong answer", "error": "crash"}
_MARKED = {  # a title and a note for the solvers with each mark
    "remembers": (
        "Not ranked: solvers that remember their answers",
        "Their repeats were implausibly faster than their first solve of an instance.",
    ),
    "unverified": (
        "Unverified answers",
        "No check, published value or other solver confirms them, so they count in no ranking.",
    ),
    "calls_lab": (
        "Solvers that call the lab's own",
        "They are ranked, but the work may not be theirs.",
    ),
}


def alerts(rows: pd.DataFrame) -> list[Notice]:
    """The worst first."""
    faults = runs.incidents(rows[rows["status"].isin(_FAULTS)], "status")
    found = [Notice("Wrong answers and crashes", [*map(_fault, records(faults))], grave=True)]
    for mark, (title, note) in _MARKED.items():
        marked = records(runs.incidents(rows[rows[mark]]).assign(seed=None))
        lines = [_doubt(row) if mark == "unverified" else _who(row) for row in marked]
        found.append(Notice(title, lines, note))
    found.append(Notice("Skipped", _skipped(rows[rows["status"] == "unsupported"])))
    return [notice for notice in found if notice.lines]


def _who(row: Any) -> str:
    return f"{clipped(row.task)}/{clipped(row.solver)}"


def _where(row: Any) -> str:
    more = f" and {row.instances - 1:,} more" if row.instances > 1 else ""
    return f" on {failing_input(row)}{more}"


def _doubt(row: Any) -> str:
    return _who(row) + _where(row) + f": {clipped(row.message, 300)}" * bool(row.message)


def _fault(row: Any) -> str:
    why = clipped(row.message, 300)
    if row.task == PLUGIN_TASK:
        return why if row.solver in why else f"{clipped(row.solver)} did not load: {why}"
    return f"{_who(row)}: {_FAULTS[row.status]}{_where(row)}" + f": {why}" * bool(why)


def _skipped(rows: pd.DataFrame) -> list[str]:
    """Files that were skipped for one cause share a line."""
    lines = []
    for why, files in rows[rows["task"] == PLUGIN_TASK].groupby("message", sort=False)["solver"]:
        names = listed([clipped(name) for name in files.unique()], 100)
        cause = clipped(str(why), 200).removeprefix("skipped: ")
        is_empty = "registers no solver" in cause
        lines.append(f"No solver is registered in {names}" if is_empty else f"{names}: {cause}")
    return lines + [
        f"{_who(row)}, {counted(row.instances, 'case')}: {clipped(row.message, 150)}"
        for row in records(runs.incidents(rows[rows["task"] != PLUGIN_TASK]))
    ]
