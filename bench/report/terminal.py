"""The summary that a run ends with. It fits 80 columns, and stays short for a huge sweep."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..analysis import runs
from ..analysis.cases import OUTCOMES, OVERHEAD_SECONDS, best_first
from ..analysis.scopes import Analysis, Scope
from ..store.row import PLUGIN_TASK
from ..text import counted, duration
from . import words
from .findings import finding
from .words import clipped, records

MAX_LINES = 60  # in a task's table; with more, it shows the ranking instead of each case
MAX_ITEMS = 30  # in any other list


def print_analysis(analysis: Analysis, console: Console) -> None:
    """Print a table for each task, then who wins, then what must be doubted and what failed."""
    rows = analysis.rows
    if rows.empty:
        console.print(Text("No results."))
        return
    for machine in rows["machine"].unique()[:MAX_ITEMS]:
        if analysis.several_machines:
            console.print(Text(f"\nOn {clipped(str(machine), 200)}", "bold underline"))
        tasks, races = (
            [s for s in each if s.machine == machine] for each in (analysis.tasks, analysis.races)
        )
        _print_tasks(tasks[:MAX_ITEMS], console)
        _print_verdicts(races, tasks[:MAX_ITEMS], console)
    skipped = [Text(_refusal(row), "dim") for row in records(runs.refusals(rows))]
    _print_list(Text("Skipped", "bold"), skipped, console)
    for mark, (title, _) in words.MARKED.items():
        marked = [
            Text(_who(row) + _where(row) * (mark == "unverified"))
            for row in records(runs.marked(rows, mark).assign(seed=None))
        ]
        _print_list(Text(title, "bold yellow"), marked, console)
    faults = [_fault(row) for row in records(runs.faults(rows))]
    _print_list(Text("Wrong answers and crashes", "bold red"), faults, console)


def _refusal(row: Any) -> str:
    who = f"{_who(row)}, {counted(row.instances, 'case')}"
    why = clipped(row.message, 150).removeprefix("skipped: ")
    return f"{clipped(row.solver) if row.task == PLUGIN_TASK else who}: {why}"


def _where(row: Any) -> str:
    more = f" and {row.instances - 1:,} more" if row.instances > 1 else ""
    return f" on {words.failing_input(row)}{more}"


def _who(row: Any) -> str:
    return f"{clipped(row.task)}/{clipped(row.solver)}"


def _fault(row: Any) -> Text:
    if row.task == PLUGIN_TASK:
        return Text(clipped(row.message, 300), "red")
    what = f": {words.FAULTS[row.status]}{_where(row)}"
    why = f": {clipped(row.message, 300)}" * bool(row.message)
    return Text.assemble((_who(row), "red"), what, why)


def _print_list(title: Text, items: list[Text], console: Console) -> None:
    if not items:
        return
    if len(items) > MAX_ITEMS:
        items = [*items[:MAX_ITEMS], Text(f"and {len(items) - MAX_ITEMS:,} more", "dim")]
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for item in items:
        grid.add_row(Text("•", "dim"), item)
    console.print()
    console.print(title)
    console.print(grid)


def _print_verdicts(races: list[Scope], tasks: list[Scope], console: Console) -> None:
    """Of each race, and of each task whose rivals met in no race."""
    raced = {race.task for race in races}
    contests = [t for t in tasks if t.task not in raced and any(len(f) > 1 for f in t.fields)]
    scopes, titles = [*races, *contests], Counter(race.race for race in races)
    items = [
        Text.assemble(
            (clipped(scope.race or scope.task, 100), "cyan"),
            (f" ({clipped(scope.task)})" * (titles[scope.race] > 1), "cyan"),
            "\n" + " ".join(finding(scope.cases, scope.fields)),
        )
        for scope in scopes[:MAX_ITEMS]
    ]
    _print_list(Text("Races", "bold"), items + [Text()] * (len(scopes) - len(items)), console)


def _print_tasks(tasks: list[Scope], console: Console) -> None:
    marked = False
    for scope in tasks:
        own = scope.cases[scope.cases["success"].notna()]
        if own.empty:
            continue
        console.print()
        if len(own) + own["instance"].nunique() <= MAX_LINES:
            console.print(_each_case(scope.task, own))
            marked |= bool((own["seconds"] < OVERHEAD_SECONDS).any())
        else:
            console.print(_ranking(scope, own))
    if marked:
        console.print(Text("\n" + words.OVERHEAD_NOTE, "dim"))
    if baseline := next((scope.baseline for scope in tasks), None):
        console.print(Text(f"\nRatios are to {clipped(baseline)}, where it answered.", "dim"))


def _table(title: str, *columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(Text(title, "cyan"), overflow="fold", min_width=14)
    for column in columns:
        table.add_column(column, justify="right", no_wrap=True)
    return table


def _extras(own: pd.DataFrame) -> dict[str, tuple[str, Callable[[float], str]]]:
    """The columns that only some tasks need, each with its measure and its spelling."""
    columns = {
        "start-up": ("startup", _time),
        "cost": ("cost", words.cost),
        "nodes": ("nodes", words.amount),
    }
    needed = {name: each for name, each in columns.items() if own[each[0]].notna().any()}
    return needed or {"nodes": columns["nodes"]}


def _time(seconds: float) -> str:
    return words.NOTHING if pd.isna(seconds) else duration(seconds)


def _each_case(task: str, own: pd.DataFrame) -> Table:
    played, extras = own["wins"].notna().any(), _extras(own)
    columns = OUTCOMES if played else ["ratio", *extras]
    table = _table(clipped(task), "median", "interval", *columns, "success")
    for instance, rivals in own.groupby("instance", sort=False):
        table.add_row(Text(clipped(str(instance)), "bold"))
        for case in records(best_first(rivals)):
            measures = [spell(getattr(case, measure)) for measure, spell in extras.values()]
            cells = [
                "  " + clipped(case.solver, 40),
                words.median(case),
                words.interval(case),
                *(words.outcomes(case).values() if played else (words.ratio(case), *measures)),
                words.percent(case.success),
            ]
            doubtful = case.success < 1 or not case.counts
            style = "red" if case.status in words.FAULTS else "yellow" * doubtful
            best = case.leads and len(rivals) > 1 and not played
            table.add_row(*map(Text, cells), style=style or "green" * best)
    return table


def _ranking(scope: Scope, own: pd.DataFrame) -> Table:
    title, extras = (
        f"{clipped(scope.task)}, {counted(own['instance'].nunique(), 'case')}",
        _extras(own),
    )
    table = _table(title, "median", "ratio", "interval", *extras, "success")
    typical = own.groupby("solver")[["seconds", "startup", "nodes"]].median()
    typical["cost"] = own.groupby("solver")["cost"].mean()
    lines = [
        (line, field["shown_against"].iloc[0]) for field in scope.fields for line in records(field)
    ]
    for line, reference in lines[:MAX_LINES]:
        usual = typical.loc[line.solver]
        name = f"{line.rank:>2} {clipped(line.solver, 40)}"
        cells = [
            name + f" (to {clipped(line.shown_against, 40)})" * (line.shown_against != reference),
            _time(usual["seconds"]),
            words.times(line.shown_ratio),
            words.ratio_range(line.shown_low, line.shown_high)
            * (line.shown_against != line.solver),
            *(spell(usual[measure]) for measure, spell in extras.values()),
            words.percent(line.success),
        ]
        table.add_row(*map(Text, cells), style="red" if line.wrong else "")
    more = f" {len(lines) - MAX_LINES:,} more solvers are in the report." * (len(lines) > MAX_LINES)
    table.caption = f"Medians are over a solver's own cases; ratios over shared ones.{more}"
    table.caption_justify = "left"
    return table
