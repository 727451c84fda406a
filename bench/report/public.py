"""`solverlab.report`, for scripts and notebooks."""

import html
import io
import warnings
from pathlib import Path

import pandas as pd
from rich.console import Console

from solverlab.solvers.io.files import StrPath

from ..store.paths import Paths
from ..store.reader import from_frame, read
from . import standings
from .summary import Summary


class Report:
    """A report, which draws itself in a notebook and prints as `bench`'s summary does."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary

    @property
    def standings(self) -> pd.DataFrame:
        """A line for each solver in each race and task, as in the JSON of `solverlab report`."""
        columns = standings.keys(self._summary.analysis)
        frame = pd.DataFrame(self._summary.standings_json(), columns=columns)
        numbers = dict.fromkeys(("ratio", "low", "high", "success", "cost"), "float64")
        return frame.astype(numbers | {"rank": "Int64", "verified": "boolean"})

    def save(self, path: StrPath) -> Path:
        """Write it as `.html` or `.md`, or its standings as `.csv`."""
        return self._summary.write(path)

    def __repr__(self) -> str:
        text = io.StringIO()
        self._summary.print(Console(file=text, width=88, force_jupyter=False, color_system=None))
        return "\n".join(line.rstrip() for line in text.getvalue().strip("\n").splitlines())

    def _repr_html_(self) -> str | None:
        """In a frame of its own, so that its styles and the notebook's keep apart."""
        from .formats import html_page

        if self._summary.results.frame.empty:
            return None
        page = html_page(self._summary.document(), framed=True)
        frame = 'title="Solverlab report" style="width:100%;height:720px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(page)}"></iframe>'


def report(
    source: pd.DataFrame | Paths | None = None,
    *,
    out: StrPath | None = None,
    baseline: str | None = None,
) -> Report:
    """The report on a frame from `run` or `load`, on results files, or on the newest run.

    `out` also saves it, as `.html`, `.md` or `.csv`. With `baseline`, ratios are to that solver.
    """
    if isinstance(source, pd.DataFrame):
        results = from_frame(source)
    else:
        results = read() if source is None else read(source)
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    made = Report(Summary(results, baseline))
    if out is not None:
        made.save(out)
    return made
