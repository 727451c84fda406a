"""What a run ends with: the verdicts and the warnings on one screen, and the tables if asked."""

from collections.abc import Iterable
from dataclasses import replace

from rich.console import Console, Group
from rich.padding import Padding
from rich.text import Text

from ..analysis.scopes import Analysis, Scope
from ..text import counted
from . import notices, tables
from .document import Line, Table
from .findings import finding, headlines, same_algorithm
from .words import clipped, sentences

SCREEN_LINES = 45  # which leaves room for the paths
MAX_LINES = 60  # in a task's table; with more cases, it shows the ranking instead
MAX_ITEMS = 30  # in any other list


def print_analysis(analysis: Analysis, console: Console, verbose: bool = False) -> None:
    def height(items: list[Group]) -> int:
        return len(console.render_lines(Group(*items)))

    if analysis.rows.empty:
        console.print(Text("No results."))
    for task in analysis.tasks[: MAX_ITEMS * verbose]:
        _print_table(task, _title(task, analysis), console)
    scopes, alerts = headlines(analysis), notices.alerts(analysis.rows)
    verdicts = [
        _item(_title(scope, analysis), "cyan", [_verdict(scope, verbose)], bullet="")
        for scope in scopes[:MAX_ITEMS]
    ]
    room = max(SCREEN_LINES // 2, SCREEN_LINES - height(verdicts))
    for most in (MAX_ITEMS, 10, 5, 2, 1):
        warnings = [_item(a.title, "red" if a.grave else "yellow", a.first(most)) for a in alerts]
        if verbose or height(warnings) <= room:
            break
    while not verbose and len(verdicts) > 1 and height(verdicts + warnings) > SCREEN_LINES:
        verdicts.pop()
    console.print(Group(*verdicts))
    if more := len(scopes) - len(verdicts):
        console.print(Text(f"The report has {counted(more, 'more verdict')}.", "dim"))
    if analysis.baseline and verbose:
        console.print(Text(f"The tables' ratios are to {clipped(analysis.baseline)}.", "dim"))
    console.print(Group(*warnings))


def _verdict(scope: Scope, verbose: bool) -> str:
    twins = same_algorithm(scope.cases) if verbose else ""
    return sentences(*finding(scope.cases, scope.fields), twins)


def _item(title: str, colour: str, lines: Iterable[str], bullet: str = "• ") -> Group:
    indented = (Padding.indent(Text(bullet + line, overflow="fold"), 2) for line in lines)
    return Group(Text(title, f"bold {colour}"), *indented)


def _title(scope: Scope, analysis: Analysis) -> str:
    namesakes = len({race.task for race in analysis.races if race.race == scope.race}) > 1
    title = (
        scope.titled(clipped(scope.race or scope.task, 100))
        + f" ({clipped(scope.task)})" * namesakes
    )
    return title + f", on {clipped(scope.machine, 200)}" * analysis.several_machines


def _print_table(task: Scope, title: str, console: Console) -> None:
    table = tables.every_case(task.cases, MAX_LINES).without("per node", "memory")
    if task.cases["success"].count() > MAX_LINES:
        table = tables.ranking(task.cases, task.fields).without("first failure")
    if table.rows:
        console.print(Text(title, "bold cyan"))
        _with_headings(table).print(console)


def _with_headings(table: Table) -> Table:
    """A screen has no room for a column of instances, so each stands above its solvers."""
    rows: list[Line] = []
    for row in table.rows:
        if row.get("instance"):
            rows.append({"solver": row["instance"]})
        rows.append(row | {"solver": "  " * ("instance" in row) + str(row["solver"])})
    return replace(table, rows=rows).without("instance")
