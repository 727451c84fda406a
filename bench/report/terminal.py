"""The summary that a run ends with. It fits 80 columns, and stays short for a huge sweep."""

import itertools
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..analysis import runs
from ..analysis.cases import OUTCOMES, OVERHEAD_SECONDS, cases
from ..analysis.ranking import standings
from ..store.row import PLUGIN_TASK
from ..text import counted, duration
from . import words
from .findings import finding
from .words import clipped, records

MAX_LINES = 60  # in a task's table; with more, it shows the ranking instead of each case
MAX_ITEMS = 30  # in any other list


def print_summary(frame: pd.DataFrame, console: Console) -> None:
    """Print a table for each task, then each race's winner, then wrong answers and crashes."""
    rows = runs.current(runs.labelled(frame))
    if rows.empty:
        console.print(Text("No results."))
        return
    machines = list(rows.groupby("machine", sort=False))
    for machine, own in machines[:MAX_ITEMS]:
        if len(machines) > 1:
            console.print(Text(f"\nOn {clipped(str(machine), 200)}", "bold underline"))
        _print_tasks(cases(own), console)
        _print_races(own, console)
    skipped = [
        Text(f"{_who(row)}, {counted(row.instances, 'case')}: {clipped(row.message, 150)}", "dim")
        for row in records(runs.refusals(rows))
    ]
    _print_list(Text("Skipped", "bold"), skipped, console)
    flagged = [Text(clipped(f"{task}/{name}")) for task, name in sorted(runs.rememberers(rows))]
    _print_list(Text("Not ranked, since they remember answers", "bold yellow"), flagged, console)
    faults = [_fault(row) for row in records(runs.faults(rows))]
    _print_list(Text("Wrong answers and crashes", "bold red"), faults, console)


def _who(row: Any) -> str:
    return f"{clipped(row.task)}/{clipped(row.solver)}"


def _fault(row: Any) -> Text:
    if row.task == PLUGIN_TASK:
        return Text(clipped(row.message, 300), "red")
    more = f" and {row.instances - 1:,} more" if row.instances > 1 else ""
    what = f": {words.FAULTS[row.status]} on {words.failing_input(row)}{more}"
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


def _print_races(rows: pd.DataFrame, console: Console) -> None:
    titled = rows[rows["race"] != ""].sort_values(["order", "case"], kind="stable")
    races = titled.groupby(["race", "task"], sort=False)
    items = []
    for (race, task), own in itertools.islice(races, MAX_ITEMS):
        table = cases(own)
        several = titled.loc[titled["race"] == race, "task"].nunique() > 1
        title = clipped(str(race), 100) + f" ({clipped(str(task))})" * several
        items.append(
            Text.assemble((title, "cyan"), "\n", " ".join(finding(table, standings(table))))
        )
    _print_list(Text("Races", "bold"), items + [Text()] * (races.ngroups - len(items)), console)


def _print_tasks(table: pd.DataFrame, console: Console) -> None:
    ran = table[table["success"].notna() & (table["task"] != PLUGIN_TASK)]
    marked = False
    for task, own in itertools.islice(ran.groupby("task", sort=False), MAX_ITEMS):
        console.print()
        if len(own) + own["instance"].nunique() <= MAX_LINES:
            console.print(_each_case(str(task), own))
            marked |= bool((own["seconds"] < OVERHEAD_SECONDS).any())
        else:
            console.print(_ranking(str(task), own))
    if marked:
        console.print(Text("\n" + words.OVERHEAD_NOTE, "dim"))


def _table(title: str, *columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(Text(title, "cyan"), overflow="fold", min_width=20)
    for column in columns:
        table.add_column(column, justify="right", no_wrap=True)
    return table


def _each_case(task: str, own: pd.DataFrame) -> Table:
    played = own["wins"].notna().any()
    columns = OUTCOMES if played else ["ratio", "nodes"]
    table = _table(clipped(task), "median", "interval", *columns, "success")
    for instance, rivals in own.groupby("instance", sort=False):
        table.add_row(Text(clipped(str(instance)), "bold"))
        ordered = rivals.sort_values(
            ["remembers", "success", "seconds"], ascending=[True, False, True]
        )
        for case in records(ordered):
            ratio = "unranked" if case.remembers else words.times(case.ratio)
            cells = [
                "  " + clipped(case.solver, 40),
                words.median(case),
                words.interval(case),
                *(words.outcomes(case).values() if played else (ratio, words.amount(case.nodes))),
                words.percent(case.success),
            ]
            style = "red" if case.status in words.FAULTS else "yellow" if case.success < 1 else ""
            best = case.ratio == 1 and len(rivals) > 1 and not played
            table.add_row(*map(Text, cells), style=style or "green" * best)
    return table


def _ranking(task: str, own: pd.DataFrame) -> Table:
    title = f"{clipped(task)}, {counted(own['instance'].nunique(), 'case')}"
    table = _table(title, "median", "ratio", "interval", "nodes", "success")
    typical = own.groupby("solver")[["seconds", "nodes"]].median()
    lines = [line for field in standings(own) for line in records(field)]
    for line in lines[:MAX_LINES]:
        seconds, nodes = typical.loc[line.solver]
        name = f"{line.rank:>2} {clipped(line.solver, 40)}"
        if line.rank == 1 and line.against == line.solver:
            leader = line.solver
        elif line.against != leader:
            name += f" (to {clipped(line.against, 40)})"
        cells = [
            name,
            words.NOTHING if pd.isna(seconds) else duration(seconds),
            words.times(line.ratio),
            "" if line.against == line.solver else words.ratio_range(line.low, line.high),
            words.amount(nodes),
            words.percent(line.success),
        ]
        table.add_row(*map(Text, cells), style="red" if line.wrong else "")
    table.caption = "Medians are over a solver's own cases; ratios over shared ones."
    table.caption_justify = "left"
    return table
