"""The terminal. Results go to standard output; notes, progress and errors to standard error."""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Iterator
from typing import Annotated

from cyclopts import Parameter
from rich.console import Console
from rich.text import Text

from solverlab.bench.text import one_line

Json = Annotated[bool, Parameter(help="Print one JSON value and nothing else.")]

LOG_SECONDS = 10

# Markup is off, so that a user's text stays text. Build a rich Text to add style.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def say(line: str | Text = "") -> None:
    """Print a line of the result, never wrapped."""
    out.print(line, soft_wrap=True)


def note(message: str) -> None:
    err.print(Text(one_line(message), "yellow"), soft_wrap=True)


def error(message: str) -> None:
    err.print(Text.assemble(("error: ", "bold red"), one_line(message)), soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar on a terminal, or else lines for a log, and `show(doing, done, total)` to move it."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    if not err.is_terminal:
        yield from _logged()
        return
    words = TextColumn("{task.description}", markup=False)
    columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), words
    # Drawn seldom: it shares the machine with a measurement.
    with Progress(
        *columns, console=err, transient=True, refresh_per_second=2, redirect_stdout=False
    ) as bar:
        line = bar.add_task("starting", total=None)
        yield lambda doing, done, total: bar.update(
            line, description=one_line(doing)[:50], completed=done, total=total
        )


def _logged() -> Iterator[Callable[[str, int, int | None], None]]:
    started, ended, latest = time.monotonic(), threading.Event(), "starting"

    def show(doing: str, done: int, total: int | None) -> None:
        nonlocal latest
        latest = f"{doing} ({done:,} of {total:,})" if total else doing

    def log() -> None:
        while not ended.wait(LOG_SECONDS):
            err.print(f"[{time.monotonic() - started:.0f} s] {one_line(latest)}", soft_wrap=True)

    threading.Thread(target=log, daemon=True).start()
    try:
        yield show
    finally:
        ended.set()
