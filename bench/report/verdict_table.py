"""The table of old against new that `check` and `compare` print."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from rich.console import Console

from .. import text
from .document import Line, Table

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
    table = Table("", [*map(_line, changes)], ("case", "verdict"))
    table.print(console, [STYLES[change.verdict] for change in changes])


def markdown_lines(changes: Sequence[Change]) -> list[str]:
    return Table("", [*map(_line, worst_first(changes))], ("case",)).markdown().splitlines()


def _line(change: Change) -> Line:
    return {
        "case": text.one_line(change.name),
        "new ÷ old": "" if change.ratio is None else f"{change.ratio:.3f}",
        "interval": "" if change.low is None else _range(change.low, change.high or change.low),
        "nodes": _difference(change.node_ratio),
        "memory": _difference(change.memory_ratio),
        "verdict": change.verdict + f": {text.one_line(change.note)}" * bool(change.note),
    }


def _range(low: float, high: float) -> str:
    return "very wide" if high > 1000 * low else f"{low:.3f}–{high:.3f}"


def _difference(ratio: float | None) -> str:
    if ratio is None or ratio == 1:
        return "equal" if ratio else ""
    if abs(ratio - 1) < 0.001:
        return "more" if ratio > 1 else "fewer"
    return f"{ratio - 1:+.1%}" if ratio < 2 else text.factor(ratio)
