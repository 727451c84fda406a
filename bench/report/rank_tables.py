"""The standings of a race or a task, as tables."""

from typing import Any

import pandas as pd

from ..analysis.ranking import totals
from ..analysis.statistics import wilson
from ..text import counted
from . import words
from .document import MAX_ROWS, Cell, Line, Table, left_out
from .palette import Palette
from .tables import every_case, measures, overhead, sentences, solver_cell
from .words import clipped, records

MAX_RACE_ROWS = 48
MAX_OPEN_RACE_ROWS = 16  # with more, a race's cases are folded away


def ranking(cases: pd.DataFrame, fields: list[pd.DataFrame], palette: Palette) -> Table:
    """The standings and then the unranked, with the first instance on which each failed."""
    rows: list[Line] = []
    breaks = []
    for field in fields:
        breaks.append(len(rows))
        rows += _standings(field, palette)
    names = _listed(cases, fields)
    for total in records(totals(cases).loc[names[len(rows) :]].reset_index()):
        aside = ", ".join(["not ranked", *words.marks(total)])
        rows.append({"#": words.NOTHING, "solver": solver_cell(total.solver, palette, aside)})
    failed = cases[cases["success"] < 1].drop_duplicates("solver")
    failures = {case.solver: words.failure(case) for case in records(failed)}
    for row, name in zip(rows, names, strict=True):
        row["first failure"] = failures.get(name, "")
    rebased = [f for f in fields if f["shown_against"].iloc[0] != f["solver"].iloc[0]]
    notes = [f"Times are relative to {clipped(f['shown_against'].iloc[0])}." for f in rebased]
    note = sentences(*notes, left_out(len(rows), MAX_ROWS))
    wordy = ("solver", "relative time", "first failure")
    return Table("", rows[:MAX_ROWS], wordy, note, breaks=frozenset(breaks[1:]))


def _listed(cases: pd.DataFrame, fields: list[pd.DataFrame]) -> list[str]:
    ranked = [name for field in fields for name in field["solver"]]
    return list(dict.fromkeys([*ranked, *cases.loc[cases["success"].notna(), "solver"]]))


def race(cases: pd.DataFrame, fields: list[pd.DataFrame], palette: Palette) -> list[Table]:
    """A race's standings and cases: in one table where one says it all."""
    ran = cases[cases["success"].notna()]
    standings = ranking(cases, fields, palette).without("first failure")
    if ran["cost"].notna().any():  # a card has no room for both
        standings = standings.without("interval")
    one_instance = ran["instance"].nunique() == 1
    if ran["success"].isin([0, 1] if one_instance else [1]).all():
        standings = standings.without("success")
    if one_instance:
        own = {case.solver: case for case in records(ran)}
        shown = [own[solver] for solver in _listed(cases, fields)]
        for row, case in zip(standings.rows, shown, strict=False):
            row |= measures(case)
        where = f"On {clipped(shown[0].instance)}."
        standings.note = sentences(where, standings.note, overhead(shown))
        return [standings.without("per node", "memory")]
    each = every_case(cases, palette, MAX_RACE_ROWS).without("per node", "memory", "success")
    each.title, each.folded = "Case by case", len(ran) > MAX_OPEN_RACE_ROWS
    if len(standings.rows) == 1:
        return [each.without("ratio") if ran["counts"].all() else each]
    told_by_task = len(ran) > MAX_RACE_ROWS or ran["wins"].notna().any()
    return [standings] if told_by_task else [standings, each.without("interval")]


def _standings(field: pd.DataFrame, palette: Palette) -> list[Line]:
    reference, contested = field["shown_against"].iloc[0], len(field) > 1
    longest = field.loc[field["shown_against"] == reference, "shown_ratio"].max()
    most_timed, uneven = field["shown_timed"].max(), field["cases"].nunique() > 1
    played, ranked = field["wins"].notna().any(), contested and field["success"].any()
    rows: list[Line] = []
    for line in records(field):
        direct, timed = line.shown_against == reference, pd.notna(line.shown_ratio)
        scope = [
            f"of {clipped(line.shown_against, 30)}" * (not direct),
            f"on {counted(line.shown_timed, 'case')}" * bool(line.shown_timed < most_timed),
        ]
        relative = Cell(
            words.times(line.shown_ratio) * contested,
            palette.colour(line.solver),
            bar=line.shown_ratio / longest if direct and contested and timed else None,
            aside=sentences(*scope) * timed,
        )
        remarks = [words.kinship(line.solver, line.shown_against) * timed, *words.marks(line)]
        interval = words.ratio_range(line.shown_low, line.shown_high)
        rows.append(
            {
                "#": str(line.rank) if ranked else "",
                "solver": solver_cell(line.solver, palette, ", ".join(filter(None, remarks))),
                **(words.outcomes(line) if played else {}),
                "success": _success(line, uneven),
                "cost": "" if pd.isna(line.cost) else words.cost(line.cost),
                "relative time": relative,
                "interval": interval * (line.shown_against != line.solver),
            }
        )
    return rows


def _success(line: Any, uneven: bool) -> Cell:
    """With its interval, where luck has been seen to play a part."""
    _, low, high = wilson(line.success, line.tries)
    asides = [
        f"of {line.cases:,}" * uneven,
        f"{low * 100:.0f}–{high:.0%}" * bool(line.chancy and line.success < 1),
    ]
    return Cell(
        words.percent(line.success), aside=", ".join(filter(None, asides)), bad=line.success < 1
    )
