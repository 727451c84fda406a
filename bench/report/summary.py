"""Some results, analysed once, in each form that a command or a notebook may ask for."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from solverlab.solvers.io.files import StrPath

from ..analysis.scopes import Analysis
from ..store.reader import Results
from . import standings, terminal
from .saving import save

if TYPE_CHECKING:
    from .document import Report

_MARKDOWN = (".md", ".markdown")


def checked_name(out_path: StrPath) -> Path:
    """Where a report may go. The suffix chooses its format."""
    out = Path(out_path)
    if out.suffix.lower() not in (*_MARKDOWN, ".html", ".htm", ".csv"):
        raise InputError(f"a report's name must end in .csv, .html or .md, and {out} does not")
    outputs.check(out, standings.HEADER, makes_folder=True)
    return out


class Summary:
    def __init__(self, results: Results, baseline: str | None = None) -> None:
        self.results = results
        self.analysis = Analysis(results.frame, baseline)

    @property
    def failed(self) -> bool:
        return bool(self.results.frame["status"].isin(["wrong", "error"]).any())

    def print(self, console: Console) -> None:
        terminal.print_analysis(self.analysis, console)

    def standings_json(self) -> list[dict[str, Any]]:
        return standings.standings(self.analysis)

    def document(self, race_charts: bool = False) -> "Report":
        from . import build  # here, so that nothing else waits for the charting library

        self._require_rows()
        return build.build(self.results, race_charts, self.analysis)

    def write(self, out_path: StrPath) -> Path:
        out = checked_name(out_path)
        self._require_rows()
        if out.suffix.lower() == ".csv":
            save(out, standings.sheet(self.analysis), standings.HEADER)
            return out
        from . import formats

        is_markdown = out.suffix.lower() in _MARKDOWN
        write = formats.write_markdown if is_markdown else formats.write_html
        write(self.document(race_charts=is_markdown), out)
        return out

    def _require_rows(self) -> None:
        if self.results.frame.empty:
            raise InputError("the results have no rows, so there is nothing to report")
