"""The summary that a run ends with. It fits 80 columns, and stays short for a huge sweep."""

from collections import Counter

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ..analysis.scopes import Analysis, Scope
from . import notices, tables
from .findings import finding
from .words import clipped

MAX_LINES = 60  # in a task's table; with more cases, it shows the ranking instead
MAX_ITEMS = 30  # in any other list


def print_analysis(analysis: Analysis, console: Console) -> None:
    """Print a table for each task, then who wins, then what must be doubted and what failed."""
    if analysis.rows.empty:
        console.print(Text("No results."))
    for task in analysis.tasks[:MAX_ITEMS]:
        _print_table(task, _title(task, analysis), console)
    if analysis.baseline:
        console.print(Text(f"Ratios are to {clipped(analysis.baseline)} where it answered.", "dim"))
    raced = {(race.machine, race.task) for race in analysis.races}
    others = [task for task in analysis.tasks if (task.machine, task.task) not in raced]
    for scope in [*analysis.races, *others][:MAX_ITEMS]:
        verdict = " ".join(finding(scope.cases, scope.fields))
        _print_item(Text(_title(scope, analysis), "cyan"), [verdict], console)
    for alert in reversed(notices.alerts(analysis.rows, MAX_ITEMS)):
        _print_item(Text(alert.title, "bold yellow"), alert.lines, console)


def _title(scope: Scope, analysis: Analysis) -> str:
    namesakes = Counter(race.race for race in analysis.races)[scope.race] > 1
    title = clipped(scope.race or scope.task, 100) + f" ({clipped(scope.task)})" * namesakes
    return title + f", on {clipped(scope.machine, 200)}" * analysis.several_machines


def _print_item(title: Text, lines: list[str], console: Console) -> None:
    console.print(title, *(Padding.indent(Text(line, overflow="fold"), 2) for line in lines))


def _print_table(task: Scope, title: str, console: Console) -> None:
    table = tables.every_case(task.cases, MAX_LINES).without("per node", "memory")
    if task.cases["success"].count() > MAX_LINES:
        table = tables.ranking(task.cases, task.fields).without("first failure")
    if table.rows:
        console.print(Text(title, "bold cyan"))
        table.print(console)
