"""The tables of cases and figures. Each takes frames from bench.analysis and only spells them."""

import json
import math
from typing import Any

import pandas as pd

from solverlab.solvers.parameters import label

from ..analysis.cases import OUTCOMES, OVERHEAD_SECONDS, best_first, showcases
from ..text import byte_count, duration
from . import words
from .document import MAX_ROWS, Cell, Line, Table, left_out
from .palette import Palette
from .words import clipped, records

MAX_FIGURE_ROWS = 48
MAX_FIGURE_COLUMNS = 12


def solver_cell(name: str, palette: Palette, aside: str = "") -> Cell:
    return Cell(clipped(name), palette.colour(name), aside=aside, swatch=True)


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def measures(case: Any) -> Line:
    startup = "" if pd.isna(case.startup) else f"start-up {duration(case.startup)}"
    return {
        "cost": "" if pd.isna(case.cost) else words.cost(case.cost),
        "time": Cell(words.median(case), aside=startup, bad=not case.success),
        "nodes": "" if pd.isna(case.nodes) else words.amount(case.nodes),
        "per node": "" if pd.isna(case.node_seconds) else duration(case.node_seconds),
        "memory": "" if pd.isna(case.peak_bytes) else byte_count(case.peak_bytes),
    }


def descriptions(cases: pd.DataFrame, palette: Palette) -> list[tuple[Cell, str]]:
    """Each solver's line and unit of work, once for all values of its parameters."""
    known = cases[cases["success"].notna() & (cases["description"] + cases["unit"] != "")]
    counting = set(cases.loc[cases["nodes"].notna(), "solver"])
    lines: dict[tuple[str, str], Cell] = {}
    for case in records(known.drop_duplicates("solver").head(MAX_ROWS)):
        name = case.solver.replace(label("", json.loads(case.params)), "")
        line = clipped(case.description, 200).replace("`", "").removesuffix(".")
        unit = f"A node is one {clipped(case.unit)}" * bool(case.unit and case.solver in counting)
        cell = solver_cell(name, palette) if name == case.solver else Cell(clipped(name))
        lines[name, " ".join(f"{part}." for part in (line, unit) if part)] = cell
    return [(cell, line) for (_, line), cell in lines.items() if line]


def costs(
    cases: pd.DataFrame,
    ranked: "pd.Series[str]",
    warmups: "pd.Series[float]",
    own_figures: pd.DataFrame,
    palette: Palette,
) -> Table:
    """Each solver's time on its most telling instance, split into nodes and time a node."""
    examples = {case.solver: case for case in records(showcases(cases).drop_duplicates("solver"))}
    shown = [examples[solver] for solver in ranked.head(MAX_ROWS)]
    one_instance = len({case.instance for case in shown}) == 1
    telling = _distinguishing(own_figures, shown[0].instance) if one_instance else pd.DataFrame()
    rows: list[Line] = [
        {
            "solver": solver_cell(case.solver, palette),
            "on": "" if one_instance else clipped(case.instance),
            **measures(case),
            **(_spelt(telling.loc[case.solver]) if case.solver in telling.index else {}),
            "compile": duration(warmups[case.solver]) if warmups[case.solver] >= 1e-3 else "",
        }
        for case in shown
    ]
    compiling = "Compiling (or loading from the cache) is in no other time."
    note = sentences(compiling * any(row["compile"] for row in rows), overhead(shown))
    title = "Where the time goes" + f", on {clipped(shown[0].instance)}" * one_instance
    return Table(title, rows, ("solver", "on"), note)


def overhead(shown: list[Any]) -> str:
    return words.OVERHEAD_NOTE * any(case.seconds < OVERHEAD_SECONDS for case in shown)


def _distinguishing(table: pd.DataFrame, instance: str) -> pd.DataFrame:
    """By solver, the first few figures that differ between them on one instance, shares first."""
    if set(OUTCOMES) & set(table.columns):
        return pd.DataFrame()
    own = table[table.index.get_level_values(0) == instance].droplevel(0)
    differing = [name for name in own if name != "cost" and own[name].nunique() > 1]
    return own[sorted(differing, key=lambda name: not str(name).endswith("share"))[:2]]


def _spelt(values: Any) -> Line:
    # The space keeps a figure called `solver` or `time` apart from our own column.
    return {f"{words.figure_name(name)} ": words.figure(name, v) for name, v in values.items()}


def every_case(cases: pd.DataFrame, palette: Palette, limit: int) -> Table:
    ran = cases[cases["success"].notna()]
    ran = best_first(ran)
    shown = records(ran.head(limit))
    starts = _starts(shown)
    rows: list[Line] = []
    for n, case in enumerate(shown):
        own = measures(case)
        kinship = words.kinship(case.solver, case.reference) if pd.notna(case.ratio) else ""
        partly = case.status if 0 < case.success < 1 or case.status == "impossible" else ""
        rows.append(
            {
                "instance": clipped(case.instance) if n in starts else "",
                "solver": solver_cell(case.solver, palette, kinship),
                "cost": own.pop("cost"),
                "time": own.pop("time"),
                "interval": words.interval(case),
                "ratio": words.ratio(case),
                **own,
                "success": Cell(words.percent(case.success), aside=partly, bad=case.success < 1),
            }
        )
    note = sentences(overhead(shown), left_out(len(ran), len(rows)))
    return Table("Every case", rows, ("instance", "solver"), note, True, starts - {0})


def figures(cases: pd.DataFrame, table: pd.DataFrame, palette: Palette) -> Table:
    """The task's own figures: all where they are few, else on the most telling instances."""
    telling = showcases(cases).join(
        table.set_axis(range(table.shape[1]), axis=1), on=["instance", "solver"], how="inner"
    )
    chosen = telling.head(MAX_FIGURE_ROWS)
    if len(telling) > len(chosen) and chosen["instance"].nunique() > 1:
        chosen = chosen[chosen["instance"] != telling["instance"].iloc[len(chosen)]]
    rows: list[Line] = []
    starts = set()
    for instance, own in chosen.sort_index().groupby("instance", sort=False):
        starts.add(len(rows))
        for solver in own["solver"]:
            values = table.iloc[table.index.get_loc((instance, solver))].head(MAX_FIGURE_COLUMNS)
            name = clipped(str(instance)) if len(rows) in starts else ""
            rows.append(
                {"instance": name, "solver": solver_cell(solver, palette), **_spelt(values)}
            )
    note = sentences("Means over the seeds.", left_out(len(telling), len(rows)))
    return Table("Figures", rows, ("instance", "solver"), note, True, frozenset(starts - {0}))


def games(cases: pd.DataFrame, table: pd.DataFrame, palette: Palette) -> Table:
    """Wins, draws and losses on each instance, best first, with the figures that are times."""
    played = cases[cases["wins"].notna()]
    played = played.assign(
        first=pd.factorize(played["instance"])[0],
        score=(played["losses"] - played["wins"]) / played[OUTCOMES].sum(axis=1),
    )
    shown = records(played.sort_values(["first", "score"], kind="stable").head(MAX_FIGURE_ROWS))
    timings = table[[name for name in table if "seconds" in str(name).split("_")]]
    starts = _starts(shown)
    rows: list[Line] = [
        {
            "instance": clipped(case.instance) if n in starts else "",
            "solver": solver_cell(case.solver, palette),
            **words.outcomes(case),
            **_spelt(timings.iloc[table.index.get_loc((case.instance, case.solver))]),
        }
        for n, case in enumerate(shown)
    ]
    note = left_out(len(played), len(rows))
    return Table("Games", rows, ("instance", "solver"), note, breaks=starts - {0})


def _starts(shown: list[Any]) -> frozenset[int]:
    """The lines at which another instance starts."""
    before = [None, *(case.instance for case in shown)]
    return frozenset(n for n, case in enumerate(shown) if case.instance != before[n])


def growth(times: pd.DataFrame, memory: pd.DataFrame, palette: Palette) -> Table:
    lines: dict[tuple[str, str], Line] = {}
    for column, fitted in (("time", times), ("memory", memory)):
        for fit in records(fitted):
            start: Line = {"cases": clipped(fit.series), "solver": solver_cell(fit.solver, palette)}
            sizes = f"{words.amount(fit.smallest)} to {words.amount(fit.largest)}"
            line = lines.setdefault((fit.series, fit.solver), start)
            line[f"{column} grows as"] = Cell(_law(fit), aside=f"sizes {sizes}")
    wordy = ("cases", "solver", "time grows as", "memory grows as")
    note = "Only where the measured sizes support a fit; it says nothing of larger ones."
    return Table("Growth with size", list(lines.values())[:MAX_ROWS], wordy, note, folded=True)


def _law(fit: Any) -> str:
    if fit.law == "power":
        return f"size^{fit.slope:.2f}"
    return f"exponential: doubles every {words.amount(float(f'{math.log(2) / fit.slope:.2g}'))}"
