"""From results to a Report. It goes by the rows alone, and knows no task by name."""

import itertools
import re
import urllib.parse
from collections.abc import Iterable

import pandas as pd

from ..analysis import runs, series
from ..analysis.cases import cases, figures
from ..analysis.scopes import Analysis, Scope
from ..store.reader import Results
from ..text import counted
from . import charts, gaps, notices, svg, tables
from .axes import Palette
from .document import MAX_ROWS, Drawing, Report, Section
from .findings import finding, headlines, history_finding, is_contest, same_algorithm
from .pictures import Gallery
from .words import clipped, listed, records

PLAYGROUND = "http://127.0.0.1:8642"
CLASSIC_RACES = {  # which the playground can replay
    "Recursive against iterative": "count",
    "Backtracking against Warnsdorff": "tour",
    "Minimax against alpha-beta": "game",
    "DFS against Kruskal": "carve",
}

# A report stays small and quick whatever it is given, and says what it left out.
MAX_RACES = 40
MAX_TASKS = 30
MAX_CHART_SOLVERS = 20
MAX_CHARTS = 60
MAX_CHART_BYTES = 1_500_000
MAX_CASE_LINES = 2000


def build(results: Results, analysis: Analysis, sheet: bool = False) -> Report:
    """The verdicts' charts carry their titles only if they are to share a `sheet`."""
    every_row, rows = analysis.every_row, analysis.rows
    maker = _Maker(results, every_row)
    made = {race: maker.race(race) for race in maker.first(analysis.races, MAX_RACES, "race")}
    tasks = maker.first(analysis.tasks, MAX_TASKS, "task")
    made |= {task: maker.task(task, MAX_CASE_LINES // len(tasks)) for task in tasks}
    judged = [scope for scope in headlines(analysis) if scope in made]
    judged = [*filter(is_contest, judged)] or judged
    for scope in judged:
        if scope.fields and maker.can_draw:
            title = made[scope].title * sheet
            made[scope].chart = charts.verdict(title, scope.cases, scope.fields[0], maker.palette)
    sections = list(made.values())
    for _, own in itertools.islice(every_row.groupby("machine", sort=False), MAX_TASKS):
        sections += maker.history(own)
    suites = [clipped(suite) for suite in rows["suite"].unique() if suite]
    return Report(
        title="Solverlab report" + (f": {listed(suites)}" if suites else ""),
        subtitle=_totals(analysis.ran),
        alerts=notices.alerts(rows),
        notes=maker.notes,
        verdicts=[made[scope] for scope in judged],
        sections=sections,
        runs=tables.provenance(every_row),
        colour=maker.palette.colour,
    )


def _totals(rows: pd.DataFrame) -> str:
    ran = rows.loc[rows["status"] != "unsupported", ["task", "solver", "instance"]]
    solvers, instances = (len(ran[["task", c]].drop_duplicates()) for c in ("solver", "instance"))
    totals = (solvers, "solver"), (instances, "instance"), (len(ran), "sample")
    return ", ".join(counted(*total) for total in totals)


class _Maker:
    """Makes the sections, with the colours, names and room that they share."""

    def __init__(self, results: Results, rows: pd.DataFrame) -> None:
        self.palette = Palette(rows.loc[rows["status"] != "unsupported", ["solver", "task"]])
        self.gallery = Gallery(results.folders)
        self.several_machines = rows["machine"].nunique() > 1
        self._names = {"verdicts", "method", "top"}
        self._chart_sizes: list[int] = []
        reason = svg.why_no_charts()
        self.can_draw = reason is None
        self.notes = ["A line was cut short and is left out."] * bool(results.notes)
        if (machines := rows["machine"].nunique()) > 1:
            self.notes.append(f"The results of {machines} kinds of machine are kept apart.")
        if cut := [clipped(f"{row.task}/{row.instance}") for row in records(runs.cut_short(rows))]:
            self.notes.append(f"Some rows are missing from {listed(cut)}.")
        if reason:
            self.notes.append(f"There are no charts, since {reason}")

    def first(self, scopes: list[Scope], limit: int, noun: str) -> list[Scope]:
        if len(scopes) > limit:
            self.notes.append(f"Only the first {limit} of {counted(len(scopes), noun)} are shown.")
        return scopes[:limit]

    def _introduced(self, scope: Scope, subtitle: str) -> Section:
        """A section that says what the task and the solvers are, and who wins."""
        prefix = "race-" * bool(scope.race)
        title = scope.titled(clipped(scope.race or scope.task, 100))
        section = self._section(title, scope.rows, subtitle, prefix)
        section.about = clipped(scope.rows["task_description"].iloc[-1], 300)
        section.solvers = tables.descriptions(scope.cases)
        section.finding = finding(scope.cases, scope.fields)
        section.twins = same_algorithm(scope.cases)
        return section

    def race(self, scope: Scope) -> Section:
        table, fields, title = scope.cases, scope.fields, scope.race or ""
        section = self._introduced(scope, clipped(scope.task))
        if CLASSIC_RACES.get(title) == scope.task:
            section.replay = f"{PLAYGROUND}/#/classic?race={urllib.parse.quote_plus(title)}"
        each = tables.every_case(table, tables.MAX_CARD_ROWS).without("per node", "memory")
        standings = tables.ranking(table, fields).without("first failure")
        section.tables = [shown for shown in (standings, each) if shown.rows]
        return section

    def task(self, scope: Scope, max_lines: int) -> Section:
        rows, table, fields = scope.rows, scope.cases, scope.fields
        section = self._introduced(scope, _totals(rows))
        section.pictures = self.gallery.pick(rows)
        section.tables = [tables.ranking(table, fields)]
        # With no answer that counts, the unverified times are all that there is to show.
        contested = table.loc[table["counts"], "success"].any()
        unverified = table.loc[table["unverified"] & ~table["remembers"] & ~contested, "solver"]
        shown = list(pd.concat([*(field["solver"] for field in fields), unverified]).unique())
        if shown:
            warmups = rows.groupby("solver")["warmup_seconds"].max()
            section.tables.append(tables.costs(table, shown, warmups))
            self._add_charts(section, scope, shown)
        if table["cost"].notna().any():
            section.tables.append(gaps.table(answers := gaps.found(rows, table)))
            section.drawings[:0] = self._within_room(gaps.charts(answers, self.palette))
        section.tables.append(tables.figures(table, figures(rows)))
        section.tables.append(tables.every_case(table, min(max_lines, MAX_ROWS)))
        section.tables = [each for each in section.tables if each.rows]
        return section

    def _add_charts(self, section: Section, scope: Scope, ranked: list[str]) -> None:
        rows, table = scope.rows, scope.cases
        place = {solver: n for n, solver in enumerate(ranked[:MAX_CHART_SOLVERS])}
        if len(ranked) > len(place):
            section.subtitle += f"; the charts show the best {len(place)} solvers"

        def best(lines: pd.DataFrame) -> pd.DataFrame:
            return lines.loc[lines["solver"].map(place).dropna().sort_values(kind="stable").index]

        by_race = cases(rows, by_race=True) if rows["race"].nunique() > 1 else table.assign(race="")
        points = series.by_size(best(by_race))
        section.tables.append(tables.growth(points))
        drawings = charts.of_task(table, best(table), points, self.palette)
        section.drawings = self._within_room(drawings)

    def history(self, rows: pd.DataFrame) -> list[Section]:
        """A machine's history, if it ran another commit or the same suite again."""
        made = rows.drop_duplicates("order")
        if made["commit"].nunique() == 1 and not made["suite"].duplicated().any():
            return []
        points = runs.history(rows)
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

    def _within_room(self, drawings: Iterable[Drawing]) -> list[Drawing]:
        kept: list[Drawing] = []
        wanted = iter(drawings if self.can_draw else ())
        while len(self._chart_sizes) < MAX_CHARTS and sum(self._chart_sizes) < MAX_CHART_BYTES:
            if (drawing := next(wanted, None)) is None:
                return kept
            kept.append(drawing)
            self._chart_sizes.append(len(drawing.svg))
        if (note := "Later charts are left out to keep the report small.") not in self.notes:
            self.notes.append(note)
        return kept
