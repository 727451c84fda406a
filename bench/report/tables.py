"""The tables that compare solvers. Each takes frames from bench.analysis and only spells them."""

import math
from typing import Any

import pandas as pd

from ..analysis.cases import OUTCOMES, OVERHEAD_SECONDS, showcases
from ..text import byte_count, counted, duration
from . import words
from .document import MAX_ROWS, Cell, Line, Table, left_out
from .palette import Palette
from .words import clipped, records

MAX_RACE_ROWS = 48
MAX_OPEN_RACE_ROWS = 16  # with more, a race's cases are folded away
MAX_FIGURE_ROWS = 48
MAX_FIGURE_COLUMNS = 12


def _solver(name: str, palette: Palette, aside: str = "") -> Cell:
    return Cell(clipped(name), palette.colour(name), aside=aside, swatch=True)


def _note(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _measures(case: Any) -> Line:
    return {
        "time": Cell(words.median(case), bad=not case.success),
        "nodes": "" if pd.isna(case.nodes) else words.amount(case.nodes),
        "per node": "" if pd.isna(case.node_seconds) else duration(case.node_seconds),
        "memory": "" if pd.isna(case.peak_bytes) else byte_count(case.peak_bytes),
    }


def ranking(cases: pd.DataFrame, fields: list[pd.DataFrame], palette: Palette) -> Table:
    """The standings, with the first instance on which each solver failed."""
    failed = cases[cases["success"] < 1].drop_duplicates("solver")
    failures = {case.solver: case for case in records(failed)}
    ranked = [(line, field) for field in fields for line in records(field)][:MAX_ROWS]
    rows = [_standing(line, field, palette) for line, field in ranked]
    for row, (line, _) in zip(rows, ranked, strict=True):
        if failure := failures.get(line.solver):
            row["first failure"] = f"{failure.status} on {words.failing_input(failure)}"
    note = left_out(sum(map(len, fields)), len(rows))
    breaks = [n for n, (line, _) in enumerate(ranked) if n and line.against == line.solver]
    wordy = ("solver", "relative time", "first failure")
    return Table("", rows, wordy, note, breaks=frozenset(breaks))


def race(cases: pd.DataFrame, fields: list[pd.DataFrame], palette: Palette) -> list[Table]:
    """A race's standings and cases: in one table where one says it all."""
    ran = cases[cases["success"].notna()]
    standings = ranking(cases, fields, palette).without("first failure")
    one_instance = ran["instance"].nunique() == 1
    if ran["success"].isin([0, 1] if one_instance else [1]).all():
        standings = standings.without("success")
    if one_instance:
        own = {case.solver: case for case in records(ran)}
        shown = [own[solver] for field in fields for solver in field["solver"]]
        for row, case in zip(standings.rows, shown, strict=False):
            row |= _measures(case)
        standings.note = _note(f"On {clipped(shown[0].instance)}.", _overhead(shown))
        return [standings.without("per node", "memory")]
    each = every_case(cases, palette, MAX_RACE_ROWS).without("per node", "memory", "success")
    each.title, each.folded = "Case by case", len(ran) > MAX_OPEN_RACE_ROWS
    if len(standings.rows) == 1:
        return [each.without("ratio")]
    told_by_task = len(ran) > MAX_RACE_ROWS or ran["wins"].notna().any()
    return [standings] if told_by_task else [standings, each.without("interval")]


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
            "solver": _solver(case.solver, palette),
            "on": "" if one_instance else clipped(case.instance),
            **_measures(case),
            **(_spelt(telling.loc[case.solver]) if case.solver in telling.index else {}),
            "compile": duration(warmups[case.solver]) if warmups[case.solver] > 0 else "",
        }
        for case in shown
    ]
    compiling = "Compiling (or loading from the cache) is in no other time."
    note = _note(compiling * any(row["compile"] for row in rows), _overhead(shown))
    title = "Where the time goes" + f", on {clipped(shown[0].instance)}" * one_instance
    return Table(title, rows, ("solver", "on"), note)


def _overhead(shown: list[Any]) -> str:
    return words.OVERHEAD_NOTE * any(case.seconds < OVERHEAD_SECONDS for case in shown)


def _distinguishing(table: pd.DataFrame, instance: str) -> pd.DataFrame:
    """By solver, the first few figures that differ between them on one instance, shares first."""
    if set(OUTCOMES) & set(table.columns):
        return pd.DataFrame()
    own = table[table.index.get_level_values(0) == instance].droplevel(0)
    differing = [name for name in own if own[name].nunique() > 1]
    return own[sorted(differing, key=lambda name: not str(name).endswith("share"))[:2]]


def _spelt(values: Any) -> Line:
    # The space keeps a figure called `solver` or `time` apart from our own column.
    return {f"{words.figure_name(name)} ": words.figure(name, v) for name, v in values.items()}


def _standing(line: Any, field: pd.DataFrame, palette: Palette) -> Line:
    leader, contested = field["solver"].iloc[0], len(field) > 1
    direct = line.against == leader
    longest = field.loc[field["against"] == leader, "ratio"].max()
    scope = [
        f"of {clipped(line.against, 30)}" * (not direct),
        f"on {counted(line.timed, 'case')}" * bool(line.timed < field["timed"].iloc[0]),
    ]
    relative = Cell(
        words.times(line.ratio) if contested else "",
        palette.colour(line.solver),
        bar=line.ratio / longest if direct and contested and pd.notna(line.ratio) else None,
        aside=_note(*scope) if pd.notna(line.ratio) else "",
    )
    kinship = words.kinship(line.solver, line.against) if pd.notna(line.ratio) else ""
    return {
        "#": str(line.rank) if contested else "",
        "solver": _solver(line.solver, palette, kinship),
        **(words.outcomes(line) if field["wins"].notna().any() else {}),
        "success": Cell(
            words.percent(line.success),
            aside=f"of {line.cases:,}" if field["cases"].nunique() > 1 else "",
            bad=line.success < 1,
        ),
        "relative time": relative,
        "interval": "" if line.against == line.solver else words.ratio_range(line.low, line.high),
    }


def every_case(cases: pd.DataFrame, palette: Palette, limit: int) -> Table:
    ran = cases[cases["success"].notna()]
    ran = ran.assign(first=pd.factorize(ran["instance"])[0])
    ran = ran.sort_values(["first", "success", "seconds"], ascending=[True, False, True])
    shown = records(ran.head(limit))
    starts = _starts(shown)
    best = ran[ran["ratio"] == 1].drop_duplicates("instance").set_index("instance")["solver"]
    rows: list[Line] = []
    for n, case in enumerate(shown):
        measures = _measures(case)
        kinship = words.kinship(case.solver, best[case.instance]) if pd.notna(case.ratio) else ""
        partly = case.status if 0 < case.success < 1 or case.status == "impossible" else ""
        rows.append(
            {
                "instance": clipped(case.instance) if n in starts else "",
                "solver": _solver(case.solver, palette, kinship),
                "time": measures.pop("time"),
                "interval": words.interval(case),
                "ratio": "unranked" if case.remembers else words.times(case.ratio),
                **measures,
                "success": Cell(words.percent(case.success), aside=partly, bad=case.success < 1),
            }
        )
    note = _note(_overhead(shown), left_out(len(ran), len(rows)))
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
            label = clipped(str(instance)) if len(rows) in starts else ""
            rows.append({"instance": label, "solver": _solver(solver, palette), **_spelt(values)})
    note = _note("Means over the seeds.", left_out(len(telling), len(rows)))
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
            "solver": _solver(case.solver, palette),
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
            start: Line = {"cases": clipped(fit.series), "solver": _solver(fit.solver, palette)}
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
