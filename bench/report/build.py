"""From results to a Report. It knows no task and no race by name."""

import itertools
import re
from collections.abc import Iterable

import pandas as pd

from ..analysis import growth, runs, series
from ..analysis.cases import cases, figures
from ..analysis.history import history
from ..analysis.ranking import standings
from ..store.reader import Results
from ..store.row import PLUGIN_TASK
from ..text import counted
from . import charts, run_tables, svg, tables
from .document import MAX_ROWS, Drawing, Report, Section
from .findings import finding, history_finding
from .palette import Palette
from .pictures import Gallery
from .task_charts import task_charts
from .words import clipped, listed, records

# A report stays small and quick whatever it is given, and says what it left out.
MAX_RACES = 40
MAX_TASKS = 30
MAX_CHART_SOLVERS = 20
MAX_CHARTS = 60
MAX_CHART_BYTES = 1_500_000
MAX_CASE_LINES = 2000
_CHARTS_IN_HAND = 6


def build(results: Results, race_charts: bool) -> Report:
    every_row = runs.labelled(results.frame)
    rows = runs.current(every_row).sort_values(["order", "case"], kind="stable")
    maker = _Maker(results, every_row)
    ran = rows[rows["task"] != PLUGIN_TASK]
    raced = runs.latest(every_row).sort_values(["order", "case"], kind="stable")
    races = maker.first(raced[raced["race"] != ""], ["machine", "race", "task"], MAX_RACES, "race")
    tasks = maker.first(ran, ["machine", "task"], MAX_TASKS, "task")
    race_sections = [maker.race(own, race_charts) for own in races]
    sections = [maker.task(own, MAX_CASE_LINES // len(tasks)) for own in tasks]
    for _, own in itertools.islice(every_row.groupby("machine", sort=False), MAX_TASKS):
        sections += maker.history(own)
    alerts = [run_tables.faults(rows), run_tables.rememberers(rows)]
    suites = [clipped(suite) for suite in rows["suite"].unique() if suite]
    return Report(
        title="Solverlab report" + (f": {listed(suites)}" if suites else ""),
        subtitle=_totals(ran),
        alerts=[table for table in alerts if table.rows],
        notes=[*_notes(every_row), *maker.notes],
        races=race_sections,
        sections=sections,
        runs=run_tables.provenance(every_row),
        race_drawings=maker.race_drawings,
    )


def _totals(rows: pd.DataFrame) -> str:
    ran = rows[rows["status"] != "unsupported"]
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
    if files := [clipped(name) for name in idle["solver"].unique()]:
        notes.append(f"No solver is registered in {listed(files, 20)}.")
    return notes


class _Maker:
    """Makes the sections, with the colours, names and room that they share."""

    def __init__(self, results: Results, rows: pd.DataFrame) -> None:
        self.palette = Palette(rows[rows["status"] != "unsupported"])
        self.gallery = Gallery(results.folders)
        self.several_machines = rows["machine"].nunique() > 1
        self.notes = ["A line was cut short and is left out." for _ in results.notes[:1]]
        self.race_drawings: list[Drawing] = []
        self._names = {"races", "method", "top"}
        self._charts: list[Drawing] = []
        self._can_draw = svg.can_draw()
        if not self._can_draw:
            self.notes.append(
                "There are no charts, since they cannot be drawn under this limit on virtual "
                "memory. Run `solverlab report` without it to add them."
            )

    def first(self, rows: pd.DataFrame, by: list[str], limit: int, noun: str) -> list[pd.DataFrame]:
        groups = rows.groupby(by, sort=False)
        if groups.ngroups > limit:
            self.notes.append(
                f"Only the first {limit} of {counted(groups.ngroups, noun)} are shown."
            )
        return [own for _, own in itertools.islice(groups, limit)]

    def race(self, rows: pd.DataFrame, with_chart: bool) -> Section:
        table = cases(rows)
        fields = standings(table)
        title = rows["race"].iloc[0]
        section = self._section(title, rows, clipped(rows["task"].iloc[0]), "race-")
        section.finding = finding(table, fields)
        if fields:
            section.tables = tables.race(table, fields, self.palette)
            top = fields[0].head(MAX_CHART_SOLVERS)
            timed = top["ratio"].count() > 1 and top["wins"].isna().all()
            if with_chart and timed and self._can_draw:
                self.race_drawings.append(charts.race(title, top, self.palette))
        skipped = runs.refusals(rows)
        absent = skipped[~skipped["solver"].isin(table.loc[table["success"].notna(), "solver"])]
        section.finding += [
            f"{clipped(row.solver)} was skipped: {clipped(row.message, 150)}."
            for row in records(absent.head(4))
        ]
        return section

    def task(self, rows: pd.DataFrame, max_lines: int) -> Section:
        table = cases(rows)
        fields = standings(table)
        section = self._section(rows["task"].iloc[0], rows, _totals(rows))
        section.finding = finding(table, fields)
        own_figures = figures(rows)
        section.pictures = self.gallery.pick(rows)
        if fields:
            ranked = pd.concat(fields)["solver"]
            warmups = rows.groupby("solver")["warmup_seconds"].max()
            section.tables = [
                tables.ranking(table, fields, self.palette),
                tables.games(table, own_figures, self.palette),
                tables.costs(table, ranked, warmups, own_figures, self.palette),
            ]
            self._add_charts(section, rows, table, ranked)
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
            kept = lines[lines["solver"].isin(place)]
            return kept.sort_values("solver", key=lambda names: names.map(place), kind="stable")

        by_race = cases(rows, by_race=True) if rows["race"].nunique() > 1 else table.assign(race="")
        points = series.by_size(best(by_race))
        fits = {measure: growth.fits(points, measure) for measure in growth.FLOORS}
        section.tables.append(tables.growth(fits["seconds"], fits["peak_bytes"], self.palette))
        section.drawings = self._within_room(task_charts(best(table), points, fits, self.palette))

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
