"""From results to a Report. It goes by the rows alone, and knows no task by name."""

import itertools
import re
from collections.abc import Iterable

import pandas as pd

from ..analysis import growth, runs, series
from ..analysis.cases import cases, figures
from ..analysis.history import history
from ..analysis.scopes import Analysis, Scope
from ..store.reader import Results
from ..store.row import PLUGIN_TASK
from ..text import counted
from . import charts, rank_tables, replays, run_tables, svg, tables
from .document import MAX_ROWS, Drawing, Report, Section
from .findings import finding, history_finding
from .palette import Palette
from .pictures import Gallery
from .task_charts import task_charts
from .tradeoff_charts import tradeoff_charts
from .words import MARKED, clipped, listed, records

# A report stays small and quick whatever it is given, and says what it left out.
MAX_RACES = 40
MAX_TASKS = 30
MAX_CHART_SOLVERS = 20
MAX_INTRODUCED = 6  # solvers described on a race's card
MAX_CHARTS = 60
MAX_CHART_BYTES = 1_500_000
MAX_CASE_LINES = 2000
_CHARTS_IN_HAND = 6


def build(results: Results, race_charts: bool, analysis: Analysis | None = None) -> Report:
    analysis = analysis or Analysis(results.frame)
    every_row, rows = analysis.every_row, analysis.rows
    maker = _Maker(results, every_row)
    races = maker.first(analysis.races, MAX_RACES, "race")
    tasks = maker.first(analysis.tasks, MAX_TASKS, "task")
    race_sections = [maker.race(scope, race_charts) for scope in races]
    sections = [maker.task(scope, MAX_CASE_LINES // len(tasks)) for scope in tasks]
    for _, own in itertools.islice(every_row.groupby("machine", sort=False), MAX_TASKS):
        sections += maker.history(own)
    alerts = [run_tables.faults(rows), *(run_tables.marked(rows, mark) for mark in MARKED)]
    suites = [clipped(suite) for suite in rows["suite"].unique() if suite]
    return Report(
        title="Solverlab report" + (f": {listed(suites)}" if suites else ""),
        subtitle=_totals(analysis.ran),
        alerts=[table for table in alerts if table.rows],
        notes=[*_notes(every_row), *maker.notes],
        races=race_sections,
        sections=sections,
        runs=run_tables.provenance(every_row),
        race_drawings=maker.race_drawings,
    )


def _totals(rows: pd.DataFrame) -> str:
    ran = rows.loc[rows["status"] != "unsupported", ["task", "solver", "instance"]]
    solvers, instances = (len(ran[["task", c]].drop_duplicates()) for c in ("solver", "instance"))
    totals = (solvers, "solver"), (instances, "instance"), (len(ran), "sample")
    return ", ".join(counted(*total) for total in totals)


def _notes(rows: pd.DataFrame) -> list[str]:
    notes = []
    if (machines := rows["machine"].nunique()) > 1:
        notes.append(f"These results come from {machines} kinds of machine, which are kept apart.")
    if cut := [clipped(f"{row.task}/{row.instance}") for row in records(runs.cut_short(rows))]:
        notes.append(f"Some rows are missing from {listed(cut)}.")
    idle = rows[(rows["task"] == PLUGIN_TASK) & (rows["status"] == "unsupported")]
    for why, files in idle.groupby("message", sort=False)["solver"]:
        names = listed([clipped(name) for name in files.unique()], 100)
        cause = clipped(str(why), 200).removeprefix("skipped: ").removesuffix(".")
        is_empty = "registers no solver" in cause
        notes.append(
            f"No solver is registered in {names}." if is_empty else f"Skipped {names}: {cause}."
        )
    return notes[:MAX_ROWS]


class _Maker:
    """Makes the sections, with the colours, names and room that they share."""

    def __init__(self, results: Results, rows: pd.DataFrame) -> None:
        self.palette = Palette(rows.loc[rows["status"] != "unsupported", ["solver", "task"]])
        self.gallery = Gallery(results.folders)
        self.several_machines = rows["machine"].nunique() > 1
        self.notes = ["A line was cut short and is left out." for _ in results.notes[:1]]
        self.race_drawings: list[Drawing] = []
        self._names = {"races", "method", "top"}
        self._charts: list[Drawing] = []
        reason = svg.why_no_charts()
        self._can_draw = reason is None
        if reason:
            self.notes.append(f"There are no charts, since {reason}")

    def first(self, scopes: list[Scope], limit: int, noun: str) -> list[Scope]:
        if len(scopes) > limit:
            self.notes.append(f"Only the first {limit} of {counted(len(scopes), noun)} are shown.")
        return scopes[:limit]

    def _introduced(self, scope: Scope, subtitle: str) -> Section:
        """A section that says what the task and the solvers are, and who wins."""
        prefix = "race-" * bool(scope.race)
        section = self._section(scope.race or scope.task, scope.rows, subtitle, prefix)
        section.about = clipped(scope.rows["task_description"].iloc[-1], 300)
        section.solvers = tables.descriptions(scope.cases, self.palette)
        section.finding = finding(scope.cases, scope.fields)
        return section

    def race(self, scope: Scope, with_chart: bool) -> Section:
        rows, table, fields, title = scope.rows, scope.cases, scope.fields, scope.race or ""
        section = self._introduced(scope, clipped(scope.task))
        section.replay = replays.address(title, scope.task)
        if len(section.solvers) > MAX_INTRODUCED:
            section.solvers = []  # the task's section has them
        if table["success"].notna().any():
            section.tables = rank_tables.race(table, fields, self.palette)
        if fields:
            top = fields[0].head(MAX_CHART_SOLVERS)
            timed = top["shown_ratio"].count() > 1 and top[["wins", "cost"]].isna().all(axis=None)
            if with_chart and timed and self._can_draw:
                self.race_drawings.append(charts.race(title, top, self.palette))
        skipped = runs.refusals(rows)
        absent = skipped[~skipped["solver"].isin(table.loc[table["success"].notna(), "solver"])]
        section.finding += [
            f"{clipped(row.solver)} was skipped: {clipped(row.message, 150)}."
            for row in records(absent.head(4))
        ]
        return section

    def task(self, scope: Scope, max_lines: int) -> Section:
        rows, table, fields = scope.rows, scope.cases, scope.fields
        section = self._introduced(scope, _totals(rows))
        own_figures = figures(rows)
        section.pictures = self.gallery.pick(rows)
        section.tables = [rank_tables.ranking(table, fields, self.palette)]
        # With no answer that counts, the unverified times are all that there is to show.
        contested = table.loc[table["counts"], "success"].any()
        unverified = table.loc[table["unverified"] & ~table["remembers"] & ~contested, "solver"]
        shown = pd.concat([*(field["solver"] for field in fields), unverified]).drop_duplicates()
        if len(shown):
            warmups = rows.groupby("solver")["warmup_seconds"].max()
            section.tables += [
                tables.games(table, own_figures, self.palette),
                tables.costs(table, shown, warmups, own_figures, self.palette),
            ]
            self._add_charts(section, rows, table, shown)
        if not own_figures.empty:
            section.tables.append(tables.figures(table, own_figures, self.palette))
        every_case = tables.every_case(table, self.palette, min(max_lines, MAX_ROWS))
        section.tables += [every_case, run_tables.skipped(rows)]
        section.tables = [each for each in section.tables if each.rows]
        return section

    def _add_charts(
        self, section: Section, rows: pd.DataFrame, table: pd.DataFrame, ranked: "pd.Series[str]"
    ) -> None:
        place = {solver: n for n, solver in enumerate(ranked.head(MAX_CHART_SOLVERS))}
        if len(ranked) > len(place):
            section.subtitle += f"; the charts show the best {len(place)} solvers"

        def best(lines: pd.DataFrame) -> pd.DataFrame:
            return lines.loc[lines["solver"].map(place).dropna().sort_values(kind="stable").index]

        by_race = cases(rows, by_race=True) if rows["race"].nunique() > 1 else table.assign(race="")
        points = series.by_size(best(by_race))
        fits = {measure: growth.fits(points, measure) for measure in growth.FLOORS}
        section.tables.append(tables.growth(fits["seconds"], fits["peak_bytes"], self.palette))
        usual = task_charts(best(table), points, fits, self.palette)
        drawings = itertools.chain(tradeoff_charts(table, self.palette), usual)
        section.drawings = self._within_room(drawings)

    def history(self, rows: pd.DataFrame) -> list[Section]:
        """A machine's history, if it ran another commit or the same suite again."""
        made = rows.drop_duplicates("order")
        if made["commit"].nunique() == 1 and not made["suite"].duplicated().any():
            return []
        points = history(rows)
        if points.empty:
            return []
        section = self._section("History", rows, counted(points["order"].nunique(), "run"))
        section.finding = history_finding(points)
        shown = points[points.groupby("task")["solver"].rank(method="dense") <= MAX_CHART_SOLVERS]
        section.drawings = self._within_room(
            charts.history(str(task), own, self.palette) for task, own in shown.groupby("task")
        )
        return [section]

    def _section(self, title: str, rows: pd.DataFrame, subtitle: str, prefix: str = "") -> Section:
        stem = prefix + (re.sub(r"[^a-z0-9]+", "-", title.lower())[:40].strip("-") or "task")
        names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        name = next(name for name in names if name not in self._names)
        self._names.add(name)
        if self.several_machines:
            subtitle += f", on {clipped(rows['machine'].iloc[0], 200)}"
        return Section(clipped(title, 120), name, subtitle)

    def _chart_bytes(self) -> int:
        """Without the latest charts, so as not to wait for the renderer."""
        return sum(len(drawing.svg) for drawing in self._charts[:-_CHARTS_IN_HAND])

    def _within_room(self, drawings: Iterable[Drawing]) -> list[Drawing]:
        kept: list[Drawing] = []
        wanted = iter(drawings if self._can_draw else ())
        while len(self._charts) < MAX_CHARTS and self._chart_bytes() < MAX_CHART_BYTES:
            if (drawing := next(wanted, None)) is None:
                return kept
            kept.append(drawing)
            self._charts.append(drawing)
        if (note := "Later charts are left out to keep the report small.") not in self.notes:
            self.notes.append(note)
        return kept
