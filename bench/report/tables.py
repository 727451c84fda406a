"""The report's tables. Each takes frames from bench.analysis and only spells them."""

import math
from typing import Any

import pandas as pd

from bench.analysis import runs
from bench.analysis.cases import OUTCOMES, OVERHEAD_SECONDS
from bench.report import words
from bench.report.document import Cell, Table
from bench.report.palette import Palette
from bench.report.words import clipped, records
from bench.text import byte_count, counted, duration

MAX_ROWS = 300
MAX_FIGURE_ROWS = 48
MAX_FIGURE_COLUMNS = 12

Line = dict[str, Cell | str]


def _solver(name: str, palette: Palette, aside: str = "") -> Cell:
    return Cell(clipped(name), palette.colour(name), aside=aside, swatch=True)


def _rest(total: int, shown: int) -> str:
    return f"The first {shown:,} of {total:,} lines; the CSV has all." if total > shown else ""


def _note(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _measures(case: Any) -> Line:
    return {
        "time": Cell(words.median(case), bad=not case.success),
        "nodes": "" if pd.isna(case.nodes) else words.amount(case.nodes),
        "per node": "" if pd.isna(case.node_seconds) else duration(case.node_seconds),
        "memory": "" if pd.isna(case.peak_bytes) else byte_count(case.peak_bytes),
    }


def showcases(cases: pd.DataFrame) -> pd.DataFrame:
    """The cases, most telling first: the largest instance that the most solvers answered."""
    ran = cases[cases["success"].notna()]
    answered = ran["status"].eq("solved").groupby(ran["instance"]).transform("sum")
    ran = ran.assign(answered=answered, first=pd.factorize(ran["instance"])[0])
    return ran.sort_values(
        ["answered", "size", "first"], ascending=[False, False, True], kind="stable"
    )


def ranking(
    cases: pd.DataFrame, fields: list[pd.DataFrame], palette: Palette, warmups: Any = None, own_figures: Any = None
) -> Table:
    """The standings, and one instance in figures. With `warmups`, in full; else a race's digest."""
    examples = {case.solver: case for case in records(showcases(cases).drop_duplicates("solver"))}
    failed = cases[cases["success"] < 1].drop_duplicates("solver")
    failures = {case.solver: case for case in records(failed)}
    ranked = [(line, field) for field in fields for line in records(field)][:MAX_ROWS]
    shown = [examples[line.solver] for line, _ in ranked]
    one_instance = len({case.instance for case in shown}) == 1
    telling = _distinguishing(own_figures, shown) if one_instance else pd.DataFrame()
    rows = []
    for (line, field), case in zip(ranked, shown, strict=True):
        row = _standing(line, field, palette) | _measures(case)
        row["on"] = "" if one_instance else clipped(case.instance)
        if warmups is None:
            row |= {"interval": "", "per node": "", "memory": ""} | (
                {} if failures else {"success": ""}
            )
        else:
            row |= _spelt(telling.loc[case.solver]) if case.solver in telling.index else {}
            row["compile"] = "" if pd.isna(warmups[line.solver]) else duration(warmups[line.solver])
            if failure := failures.get(line.solver):
                row["first failure"] = f"{failure.status} on {words.failing_input(failure)}"
        rows.append(row)
    note = _note(
        f"Relative time is over all shared cases; time and nodes are on “{clipped(shown[0].instance)}”."
        if one_instance and cases["instance"].nunique() > 1
        else f"On “{clipped(shown[0].instance)}”." * one_instance,
        "Compiling (or loading from the cache) is in no other time."
        * any(row.get("compile") for row in rows),
        words.OVERHEAD_NOTE * any(case.seconds < OVERHEAD_SECONDS for case in shown),
        _rest(sum(map(len, fields)), len(rows)),
    )
    breaks = [n for n, (line, _) in enumerate(ranked) if n and line.against == line.solver]
    wordy = ("solver", "relative time", "on", "first failure")
    return Table("", rows, wordy, note, breaks=frozenset(breaks))


def _distinguishing(table: pd.DataFrame | None, shown: list[Any]) -> pd.DataFrame:
    """By solver, the first few figures that differ between them on one instance, shares first."""
    if table is None or set(OUTCOMES) & set(table.columns):
        return pd.DataFrame()
    own = table[table.index.get_level_values(0) == shown[0].instance].droplevel(0)
    differing = [name for name in own if own[name].nunique() > 1]
    return own[sorted(differing, key=lambda name: not str(name).endswith("share"))[:2]]


def _spelt(values: Any) -> Line:
    # The space keeps a figure called `solver` or `time` apart from our own column.
    return {f"{words.figure_name(name)} ": words.figure(name, v) for name, v in values.items()}


def _standing(line: Any, field: pd.DataFrame, palette: Palette) -> Line:
    leader, contested = field["solver"].iloc[0], len(field) > 1
    direct = line.against == leader
    longest = field.loc[field["against"] == leader, "ratio"].max()
    relative = Cell(
        words.times(line.ratio) if contested else "",
        palette.colour(line.solver),
        bar=line.ratio / longest if direct and contested and pd.notna(line.ratio) else None,
        aside="" if direct or pd.isna(line.ratio) else f"of {clipped(line.against, 30)}",
    )
    games = max(line.wins + line.draws + line.losses, 1)
    played = {
        name: words.percent(getattr(line, name) / games)
        for name in ("wins", "draws", "losses")
        if field["wins"].notna().any()
    }
    kinship = words.kinship(line.solver, line.against) if pd.notna(line.ratio) else ""
    return {
        "#": str(line.rank) if contested else "",
        "solver": _solver(line.solver, palette, kinship),
        **played,
        "relative time": relative,
        "interval": "" if line.against == line.solver else words.ratio_range(line.low, line.high),
        "success": Cell(
            words.percent(line.success),
            aside=f"of {line.cases:,}" if field["cases"].nunique() > 1 else "",
            bad=line.success < 1,
        ),
    }


def every_case(cases: pd.DataFrame, palette: Palette, limit: int) -> Table:
    ran = cases[cases["success"].notna()]
    ran = ran.assign(first=pd.factorize(ran["instance"])[0])
    ran = ran.sort_values(["first", "success", "seconds"], ascending=[True, False, True])
    shown = records(ran.head(limit))
    starts = {n for n, case in enumerate(shown) if n == 0 or case.first != shown[n - 1].first}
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
    overhead = words.OVERHEAD_NOTE * any(case.seconds < OVERHEAD_SECONDS for case in shown)
    note = _note(overhead, _rest(len(ran), len(rows)))
    return Table("Every case", rows, ("instance", "solver"), note, True, frozenset(starts - {0}))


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
            values = table.iloc[table.index.get_loc((instance, solver)), :MAX_FIGURE_COLUMNS]
            label = clipped(str(instance)) if len(rows) in starts else ""
            rows.append({"instance": label, "solver": _solver(solver, palette), **_spelt(values)})
    note = _note("Means over the seeds.", _rest(len(telling), len(rows)))
    played = bool(cases["wins"].notna().any())
    return Table("Figures", rows, ("instance", "solver"), note, not played, frozenset(starts - {0}))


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


def _incidents(title: str, found: pd.DataFrame, **more: Any) -> Table:
    rows: list[Line] = [
        {
            "solver": Cell(clipped(row.solver), aside=clipped(row.task)),
            "what": words.FAULTS.get(row.status, ""),
            "first on": words.failing_input(row) if row.task != runs.PLUGIN_TASK else "",
            "cases": f"{row.instances:,}",
            "why": clipped(row.message, 300),
        }
        for row in records(found.head(MAX_ROWS))
    ]
    wordy = ("solver", "what", "first on", "why")
    return Table(title, rows, wordy, _rest(len(found), len(rows)), **more)


def faults(rows: pd.DataFrame) -> Table:
    return _incidents("Wrong answers and crashes", runs.faults(rows))


def skipped(rows: pd.DataFrame) -> Table:
    refusals = runs.refusals(rows).assign(seed=None)
    return _incidents(f"Skipped: {counted(len(refusals), 'solver')}", refusals, folded=True)


def rememberers(rows: pd.DataFrame) -> Table:
    caught = sorted(runs.rememberers(rows))[:MAX_ROWS]
    lines: list[Line] = [{"solver": clipped(name), "task": clipped(task)} for task, name in caught]
    note = "Their repeats were implausibly faster than their first solve of an instance."
    return Table("Not ranked: solvers that remember their answers", lines, ("solver", "task"), note)


def provenance(rows: pd.DataFrame) -> Table:
    """Where, on what and how each run was made."""
    made = rows.drop_duplicates(["order", "machine"]).sort_values("order", ascending=False)
    lines: list[Line] = []
    for run in records(made.head(MAX_ROWS).astype({"dirty": object})):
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
    return Table("", lines, tuple(lines[0]) if lines else (), _rest(len(made), len(lines)))
