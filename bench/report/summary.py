"""Some results, analysed once, in each form that a command, a script or a notebook may ask for."""

import html
import io
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from solverlab.solvers.io.files import StrPath

from ..analysis.scopes import Analysis
from ..store.paths import Paths
from ..store.reader import Results, from_frame, read
from . import formats, standings, terminal
from .build import build


def checked_name(out_path: StrPath) -> Path:
    """Where a report may go. The suffix chooses its format."""
    out = Path(out_path)
    if out.suffix.lower() not in (*formats.PAGES, ".tex", ".csv"):
        raise InputError(
            f"a report's name must end in .csv, .html, .md or .tex, and {out} does not"
        )
    outputs.check(out, standings.HEADER, makes_folder=True)
    return out


class Report:
    """A report, which draws itself in a notebook and prints what `bench --verbose` does."""

    def __init__(self, results: Results, baseline: str | None = None) -> None:
        self.results = results
        self.analysis = Analysis(results.frame, baseline)

    @property
    def standings(self) -> pd.DataFrame:
        """A line for each solver in each race and task, as in the JSON of `solverlab report`."""
        frame = pd.DataFrame(self.standings_json(), columns=standings.keys(self.analysis))
        numbers = dict.fromkeys(("ratio", "low", "high", "success", "cost"), "float64")
        return frame.astype(numbers | {"rank": "Int64", "verified": "boolean"})

    def standings_json(self) -> list[dict[str, Any]]:
        return standings.standings(self.analysis)

    def save(self, path: StrPath) -> Path:
        """Write it as `.html`, `.md` or `.tex`, or its standings as `.csv`."""
        out = checked_name(path)
        if self.results.frame.empty:
            raise InputError("the results have no rows, so there is nothing to report")
        if out.suffix.lower() == ".csv":
            formats.save(out, standings.sheet(self.analysis), standings.HEADER)
        else:
            formats.write(build(self.results, self.analysis, formats.is_markdown(out)), out)
        return out

    def print(self, console: Console, verbose: bool = False) -> None:
        terminal.print_analysis(self.analysis, console, verbose)

    def __repr__(self) -> str:
        text = io.StringIO()
        console = Console(file=text, width=88, force_jupyter=False, color_system=None)
        self.print(console, verbose=True)
        return "\n".join(line.rstrip() for line in text.getvalue().strip("\n").splitlines())

    def _repr_html_(self) -> str | None:
        """In a frame of its own, so that its styles and the notebook's keep apart."""
        if self.results.frame.empty:
            return None
        page = formats.html_page(build(self.results, self.analysis), framed=True)
        frame = 'title="Solverlab report" style="width:100%;height:720px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(page)}"></iframe>'


def report(
    source: pd.DataFrame | Paths | None = None,
    *,
    out: StrPath | None = None,
    baseline: str | None = None,
) -> Report:
    """The report on a frame from `run` or `load`, on results files, or on the newest run.

    `out` also saves it, as `Report.save` does. With `baseline`, ratios are to that solver.
    """
    if isinstance(source, pd.DataFrame):
        results = from_frame(source)
    else:
        results = read() if source is None else read(source)
    for note in results.notes:
        warnings.warn(note, stacklevel=2)
    made = Report(results, baseline)
    if out is not None:
        made.save(out)
    return made
