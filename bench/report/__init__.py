"""Reports on results: a summary in the terminal, one HTML file, or Markdown with SVG charts."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import StrPath


def write(
    csv_paths: StrPath | Iterable[StrPath],
    out_path: StrPath,
    warn: Callable[[str], None] = warnings.warn,
) -> Path:
    """Write a report on some results. The suffix, `.html` or `.md`, chooses the format."""
    out = Path(out_path)
    is_markdown = out.suffix.lower() in (".md", ".markdown")
    if not is_markdown and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"a report's name must end in .html or .md, and {out} does not")

    # Imported here, so that the terminal's summary does not wait for the charting library.
    from ..store.reader import read

    results = read(csv_paths)
    for note in results.notes:
        warn(note)
    if results.frame.empty:
        raise InputError("the results have no rows, so there is nothing to report")

    from . import build, formats

    report = build.build(results, race_charts=is_markdown)
    (formats.write_markdown if is_markdown else formats.write_html)(report, out)
    return out
