"""Which charts a task's data can support."""

import math
from collections.abc import Iterator

import pandas as pd

from ..analysis import growth, ranking, series
from ..analysis.cases import showcases
from . import charts
from .document import Drawing
from .palette import Palette

MAX_SERIES = 3  # charts against size, of each kind
MAX_SERIES_POINTS = 400  # over all of them; the richest series is always drawn
MAX_SIZES = 40
MAX_POINTS = 250  # of a chart against size
MAX_CASES = 16
ON_CURVES = 0.7  # with less than this share of the cases on the curves, they are shown one by one
MAX_MAPS = 6
MAX_MAP_SOLVERS = 6
MAX_MAP_SQUARES = 3000  # over all of a task's maps


def task_charts(
    cases: pd.DataFrame, points: pd.DataFrame, fits: dict[str, pd.DataFrame], palette: Palette
) -> Iterator[Drawing]:
    """Each is drawn only when it is asked for. `points` are the cases by size."""
    if (played := cases[cases["wins"].notna()]).size:
        yield charts.outcomes(played)
    measured = points[points["seconds"].notna() | points["stopped"].notna()]
    on_curves = 0
    for name, own in _richest(measured):
        on_curves += own["instances"].sum()
        for measure, fitted in fits.items():
            if measure == "seconds" or _memory_tells(own):
                shown = fitted[(fitted["series"] == name) & fitted["solver"].isin(own["solver"])]
                yield charts.against_size(own, shown, measure, name, palette)

    telling = showcases(cases)
    if on_curves < ON_CURVES * len(telling) and len(telling) > 1:
        few = cases[cases["instance"].isin(telling["instance"].unique()[:MAX_CASES])]
        few = few[few["success"].notna()]
        for measure in ("seconds", "nodes"):
            if few[measure].gt(0).any() and few["instance"].nunique() > 1:
                yield charts.by_case(few, measure, palette)

    counted = telling[telling["node_seconds"].notna() & (telling["unit"] != "")]
    example = counted[counted["instance"].isin(counted["instance"].head(1))]
    example = example[example["unit"].isin(example["unit"].mode().head(1))]
    if len(example) > 2:  # two are plain enough in the table
        yield charts.split(example, palette)

    profile = ranking.profile(cases)
    if profile["share"].gt(0).any() and played.empty:
        yield charts.profile(profile, palette)

    failing = points[points.groupby("series")["success"].transform("min") < 1]
    for name, own in _richest(failing):
        # All or nothing at each size is plain from the chart of times.
        if own["success"].between(0, 1, "neither").any() or own["stopped"].isna().all():
            yield charts.success_by_size(own, name, palette)
    yield from _maps(cases, palette)


def _memory_tells(points: pd.DataFrame) -> bool:
    """Is there more to see than the few pages that any solve touches?"""
    used = points[points["peak_bytes"] > 0]
    enough = min(growth.FLOORS["peak_bytes"], 8 * used["peak_bytes"].min())
    return bool(used["size"].nunique() > 1 and used["peak_bytes"].max() >= enough)


def _richest(points: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The series with the most points among those in which a solver has several sizes."""
    sizes = points.groupby(["series", "solver"])["size"].transform("size")
    counts = points.loc[sizes > 1, "series"].value_counts().head(MAX_SERIES)
    for name in counts.index[: max(1, (counts.cumsum() <= MAX_SERIES_POINTS).sum())]:
        own = points[points["series"] == name]
        distinct = own["size"].sort_values().unique()
        room = min(MAX_SIZES, MAX_POINTS // own["solver"].nunique())
        yield name, own[own["size"].isin(distinct[:: -math.ceil(len(distinct) / room)])]


def _maps(cases: pd.DataFrame, palette: Palette) -> Iterator[Drawing]:
    room, drawn = MAX_MAP_SQUARES, 0
    for key, label, board in series.maps(cases):
        solvers = board["solver"].unique()
        if len(solvers) > MAX_MAP_SOLVERS:
            solvers = board.sort_values("success", kind="stable")["solver"].unique()
        board = board[board["solver"].isin(solvers[:MAX_MAP_SOLVERS])]
        small = max(board["row"].max(), board["col"].max()) < 64
        if board["success"].min() < 1 and small and len(board) <= room:
            room, drawn = room - len(board), drawn + 1
            yield charts.success_map(key, label, board, palette)
        if drawn == MAX_MAPS:
            return
