"""Reports on results: a summary in the terminal, one HTML file, or Markdown with SVG charts."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from solverlab.solvers.io.files import StrPath


def write(
    csv_paths: StrPath | Iterable[StrPath],
    out_path: StrPath,
    warn: Callable[[str], None] = warnings.warn,
) -> Path:
    """Write a report on some results."""
    from ..store.reader import read
    from .summary import Summary

    results = read(csv_paths)
    for note in results.notes:
        warn(note)
    return Summary(results).write(out_path)
