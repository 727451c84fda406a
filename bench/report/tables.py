"""The tables. Each takes frames from bench.analysis and only spells them."""

import itertools
import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from solverlab.solvers.parameters import label

from ..analysis import series
from ..analysis.cases import OVERHEAD_SECONDS, best_first, showcases
from ..analysis.ranking import totals
from ..analysis.statistics import wilson
from ..text import byte_count, counted, duration
from . import words
from .document import MAX_ROWS, Cell, Line, Table, left_out
from .words import clipped, records, sentences

MAX_CARD_ROWS = 48  # in a table of a race's cases, or of figures
MAX_FIGURE_COLUMNS = 12


def _solver(name: str, *asides: str) -> Cell:
    return Cell(clipped(name), ", ".join(filter(None, asides)), solver=name)


def _instance(case: Any) -> Cell:
    """With the key of each value that stands bare in the name: `30x30 dfs (carver dfs)`."""
    keys = json.loads(case.keys)
    values = {str(value) for value in keys.values()}
    later = list(itertools.takewhile(lambda word: word in values, case.instance.split()[1:]))
    bare = [f"{k} {v}" for k, v in keys.items() if str(v) in later and k not in case.instance]
    return Cell(clipped(case.instance), clipped(", ".join(bare)))


def _known(spell: Callable[[float], str], value: float) -> str:
    return "" if pd.isna(value) else spell(value)


def _by_instance(title: str, cases: pd.DataFrame, line: Callable[[Any], Line], limit: int) -> Table:
    """A `line` for each case. An instance is named once, where its group of lines starts."""
    shown = cases.head(limit).reset_index(drop=True)
    starts = shown["instance"] != shown["instance"].shift()
    rows: list[Line] = [
        {"instance": _instance(case) if start else "", **line(case)}
        for start, case in zip(starts, records(shown), strict=True)
    ]
    breaks = frozenset(starts.index[starts][1:])
    return Table(title, rows, note=left_out(len(cases), limit), breaks=breaks)


def _measures(case: Any) -> Line:
    startup = "" if pd.isna(case.startup) else f"start-up {duration(case.startup)}"
    return {
        "cost": _known(words.cost, case.cost),
        "time": Cell(words.median(case), startup, bad=not case.success),
        "nodes": _known(words.amount, case.nodes),
        "per node": _known(duration, case.node_seconds),
        "memory": _known(byte_count, case.peak_bytes),
    }


def ranking(cases: pd.DataFrame, fields: list[pd.DataFrame]) -> Table:
    """The standings and then the unranked, with the first instance on which each failed."""
    rows: list[Line] = []
    breaks = []
    for field in fields:
        breaks.append(len(rows))
        rows += _standings(field)
    ranked = [name for field in fields for name in field["solver"]]
    names = list(dict.fromkeys([*ranked, *cases.loc[cases["success"].notna(), "solver"]]))
    for total in records(totals(cases).loc[names[len(rows) :]].reset_index()):
        unranked = _solver(total.solver, "not ranked", *words.marks(total))
        rows.append({"#": words.NOTHING, "solver": unranked})
    failures = words.first_failures(cases)
    for row, name in zip(rows, names, strict=True):
        row["first failure"] = failures[name][0] if name in failures else ""
    rebased = [f for f in fields if f["shown_against"].iloc[0] != f["solver"].iloc[0]]
    notes = [f"Times are relative to {clipped(f['shown_against'].iloc[0])}." for f in rebased]
    note = sentences(*notes, left_out(len(rows), MAX_ROWS))
    wordy = ("solver", "relative time", "first failure")
    return Table("", rows[:MAX_ROWS], wordy, note, breaks=frozenset(breaks[1:]))


def _standings(field: pd.DataFrame) -> list[Line]:
    reference, contested = field["shown_against"].iloc[0], len(field) > 1
    longest = field.loc[field["shown_against"] == reference, "shown_ratio"].max()
    most_timed, uneven = field["shown_timed"].max(), field["cases"].nunique() > 1
    ranked = contested and field["success"].any()
    rows: list[Line] = []
    for line in records(field):
        direct, timed = line.shown_against == reference, pd.notna(line.shown_ratio)
        scope = [
            f"of {clipped(line.shown_against, 30)}" * (not direct),
            f"on {counted(line.shown_timed, 'case')}" * bool(line.shown_timed < most_timed),
        ]
        relative = Cell(
            words.times(line.shown_ratio) * contested,
            solver=line.solver,
            bar=line.shown_ratio / longest if direct and contested and timed else None,
            aside=sentences(*scope) * timed,
        )
        remarks = [words.kinship(line.solver, line.shown_against) * timed, *words.marks(line)]
        interval = words.ratio_range(line.shown_low, line.shown_high)
        rows.append(
            {
                "#": str(line.rank) if ranked else "",
                "solver": _solver(line.solver, *remarks),
                **words.outcomes(line),
                "success": _success(line, uneven),
                "cost": _known(words.cost, line.cost),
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
    return Cell(words.percent(line.success), ", ".join(filter(None, asides)), bad=line.success < 1)


def descriptions(cases: pd.DataFrame) -> list[tuple[Cell, str]]:
    """Each solver's line and unit of work, once for all values of its parameters."""
    known = cases[cases["success"].notna() & (cases["description"] + cases["unit"] != "")]
    counting = set(cases.loc[cases["nodes"].notna(), "solver"])
    lines: dict[tuple[str, str], Cell] = {}
    for case in records(known.drop_duplicates("solver").head(MAX_ROWS)):
        name = case.solver.replace(label("", json.loads(case.params)), "")
        line = clipped(case.description, 200).replace("`", "").removesuffix(".")
        unit = f"A node is one {clipped(case.unit)}" * bool(case.unit and case.solver in counting)
        cell = _solver(name) if name == case.solver else Cell(clipped(name))
        lines[name, " ".join(f"{part}." for part in (line, unit) if part)] = cell
    return [(cell, line) for (_, line), cell in lines.items() if line]


def costs(cases: pd.DataFrame, ranked: list[str], warmups: "pd.Series[float]") -> Table:
    """Each solver's time on its most telling instance, split into nodes and time a node."""
    examples = {case.solver: case for case in records(showcases(cases).drop_duplicates("solver"))}
    shown = [examples[solver] for solver in ranked[:MAX_ROWS]]
    one_instance = len({case.instance for case in shown}) == 1
    rows: list[Line] = [
        {
            "solver": _solver(case.solver),
            "on": "" if one_instance else clipped(case.instance),
            **_measures(case),
            "compile": duration(warmups[case.solver]) if warmups[case.solver] >= 1e-3 else "",
        }
        for case in shown
    ]
    compiling = "Compiling (or loading from the cache) is in no other time."
    note = sentences(compiling * any(row["compile"] for row in rows), _overhead(shown))
    title = "Where the time goes" + f", on {clipped(shown[0].instance)}" * one_instance
    return Table(title, rows, ("solver", "on"), note)


def _overhead(shown: list[Any]) -> str:
    return words.OVERHEAD_NOTE * any(case.seconds < OVERHEAD_SECONDS for case in shown)


def every_case(cases: pd.DataFrame, limit: int) -> Table:
    def line(case: Any) -> Line:
        own = _measures(case)
        kinship = words.kinship(case.solver, case.reference) if pd.notna(case.ratio) else ""
        partly = case.status if 0 < case.success < 1 or case.status == "impossible" else ""
        return {
            "solver": _solver(case.solver, kinship),
            **words.outcomes(case),
            "cost": own.pop("cost"),
            "time": own.pop("time"),
            "interval": words.interval(case),
            "ratio": words.ratio(case),
            **own,
            "success": Cell(words.percent(case.success), partly, bad=case.success < 1),
        }

    ran = best_first(cases[cases["success"].notna()])
    table = _by_instance("Every case", ran, line, limit)
    return replace(
        table, note=sentences(_overhead(records(ran.head(limit))), table.note), folded=True
    )


def figures(cases: pd.DataFrame, own: pd.DataFrame) -> Table:
    """The task's `own` figures: all where they are few, else on the most telling instances."""

    def line(case: Any) -> Line:
        values: Any = own.iloc[own.index.get_loc((case.instance, case.solver))]
        # The space keeps a figure called `solver` apart from our own column.
        spelt = {f"{words.figure_name(name)} ": words.figure(name, v) for name, v in values.items()}
        return {"solver": _solver(case.solver), **spelt}

    own, telling = own.iloc[:, :MAX_FIGURE_COLUMNS], showcases(cases)
    telling = telling[telling.set_index(["instance", "solver"]).index.isin(own.index)]
    chosen = best_first(telling.head(MAX_CARD_ROWS).sort_index())
    note = sentences("Means over the seeds.", left_out(len(telling), len(chosen)))
    return replace(_by_instance("Figures", chosen, line, MAX_CARD_ROWS), note=note, folded=True)


def growth(points: pd.DataFrame) -> Table:
    lines: dict[tuple[str, str], Line] = {}
    for column, measure in (("time", "seconds"), ("memory", "peak_bytes")):
        for fit in records(series.fits(points, measure)):
            start: Line = {"cases": clipped(fit.series), "solver": _solver(fit.solver)}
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


def provenance(rows: pd.DataFrame) -> Table:
    """Where, on what and how each run was made."""
    made = rows.drop_duplicates(["order", "machine"]).sort_values("order", ascending=False)
    lines: list[Line] = []
    for run in records(made.head(MAX_ROWS)):
        versions = {name: getattr(run, name) for name in ("solverlab", "python", "numba", "numpy")}
        command = run.command or (f"solverlab bench {run.suite}" if run.suite else "")
        lines.append(
            {
                "run": clipped(run.started.replace("T", " ").replace("Z", " UTC") or run.run),
                "machine": clipped(run.machine, 200),
                "versions": ", ".join(f"{n} {clipped(v, 20)}" for n, v in versions.items() if v),
                "commit": clipped(run.commit)[:12]
                + " with uncommitted changes" * (run.dirty is True),
                "reproduce with": Cell(clipped(command, 400), code=True),
            }
        )
    return Table("", lines, tuple(lines[0]) if lines else (), left_out(len(made), len(lines)))
