"""Two runs side by side, in the terminal."""

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from . import words
from .words import clipped, records

MAX_LINES = 100
_STYLES = {
    "broken": "bold red",
    "slower": "red",
    "faster": "green",
    "removed": "yellow",
    "added": "cyan",
    "unsure": "yellow",
    "same": "",
}


def print_comparison(changes: pd.DataFrame, console: Console) -> None:
    """Print each case, or where there are too many those that matter most, then the totals."""
    urgency = changes["verdict"].map({verdict: n for n, verdict in enumerate(_STYLES)})
    shown = changes.loc[urgency.sort_values(kind="stable").index[:MAX_LINES].sort_values()]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("case", overflow="fold")
    for column in ("new ÷ old", "interval", "nodes"):
        table.add_column(column, justify="right", no_wrap=True)
    table.add_column("verdict")
    for (task, instance), own in shown.groupby(["task", "instance"], sort=False):
        table.add_row(Text(clipped(f"{task} {instance}"), "bold"))
        for case in records(own):
            table.add_row(
                Text("  " + clipped(case.solver, 40)),
                words.times(case.ratio),
                words.ratio_range(case.low, case.high),
                _node_change(case.node_ratio),
                Text(case.verdict + f": {case.note}" * bool(case.note), _STYLES[case.verdict]),
            )
    console.print(table)
    if len(shown) < len(changes):
        console.print(Text(f"and {len(changes) - len(shown):,} more; --json lists all", "dim"))
    counts = changes["verdict"].value_counts()
    console.print(Text("\n" + ", ".join(f"{counts[v]:,} {v}" for v in _STYLES if v in counts)))


def _node_change(ratio: float) -> str:
    if pd.isna(ratio):
        return words.NOTHING
    if ratio == 1:
        return "same"
    if abs(ratio - 1) < 0.001:
        return "more" if ratio > 1 else "fewer"
    return f"{ratio - 1:+.1%}" if 0.5 < ratio < 2 else words.times(ratio)
