"""The table of old against new that `check` and `compare` print."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .. import text

STYLES = {  # the worst first
    **dict.fromkeys(("broken", "slower", "larger", "removed"), "bold red"),
    **{"unsure": "yellow", "faster": "green", "added": "cyan", "same": ""},
}
_Judged = TypeVar("_Judged", bound=Any)


class Change(NamedTuple):
    """One case. The ratios are new ÷ old, and None where they were not measured."""

    name: str
    verdict: str
    ratio: float | None = None
    low: float | None = None
    high: float | None = None
    node_ratio: float | None = None
    memory_ratio: float | None = None
    note: str = ""


def worst_first(items: Iterable[_Judged]) -> list[_Judged]:
    return sorted(items, key=lambda item: list(STYLES).index(item.verdict))


def tally(changes: Iterable[Any]) -> str:
    verdicts = [change.verdict for change in changes]
    return ", ".join(f"{verdicts.count(v):,} {v}" for v in STYLES if v in verdicts)


def print_table(changes: Sequence[Change], console: Console) -> None:
    changes = worst_first(changes)[::-1]  # the worst last, where the eye is
    headings, *lines = _grid(changes)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:-1]:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(headings[-1], min_width=7)
    for change, line in zip(changes, lines, strict=True):
        table.add_row(*map(Text, line), style=STYLES[change.verdict])
    console.print(table, "")


def markdown_lines(changes: Sequence[Change]) -> list[str]:
    headings, *lines = ([*map(text.markdown, line)] for line in _grid(worst_first(changes)))
    rule = [":--", *["--:"] * (len(headings) - 1)]
    return [f"| {' | '.join(line)} |" for line in (headings, rule, *lines)]


def _grid(changes: Sequence[Change]) -> list[list[str]]:
    memory = any(change.memory_ratio is not None for change in changes)
    return [["case", "new ÷ old", "interval", "nodes", *["memory"] * memory, "verdict"]] + [
        [
            text.one_line(change.name),
            "" if change.ratio is None else f"{change.ratio:.3f}",
            "" if change.low is None else _range(change.low, change.high or change.low),
            _difference(change.node_ratio),
            *[_difference(change.memory_ratio)] * memory,
            change.verdict + f": {text.one_line(change.note)}" * bool(change.note),
        ]
        for change in changes
    ]


def _range(low: float, high: float) -> str:
    return "very wide" if high > 1000 * low else f"{low:.3f}–{high:.3f}"


def _difference(ratio: float | None) -> str:
    if ratio is None or ratio == 1:
        return "equal" if ratio else ""
    if abs(ratio - 1) < 0.001:
        return "more" if ratio > 1 else "fewer"
    return f"{ratio - 1:+.1%}" if ratio < 2 else text.factor(ratio)
