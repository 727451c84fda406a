"""One row of a results CSV, and how its values are spelt. docs/results.md is the user's view."""

import json
import math
from dataclasses import dataclass, field, fields
from typing import Any

FORMAT = 2
PLUGIN_TASK = "plug-in"  # in the row of a file that brought no solver
MAX_PLAIN_DIGITS = 15  # pandas and spreadsheets round longer integers
# A spreadsheet would run a cell that starts with one of these, so it gets an apostrophe first.
ESCAPED_STARTS = ("=", "+", "-", "@", "'")


@dataclass(kw_only=True, slots=True)
class Row:
    """One sample, or one failure. The fields are the columns, in order; None is an empty cell."""

    format: int = FORMAT
    run: str = ""  # unique to a run
    started: str = ""  # when the run began: UTC, ISO 8601
    suite: str = ""
    race: str = ""
    case: int = 0  # the case's place in the suite, from 1; 0 for a plug-in that did not load
    case_rows: int = 1  # how many rows the case has, which shows one that a crash cut short
    task: str
    instance: str
    size: int | None = None
    keys: dict[str, Any] = field(default_factory=dict)  # the problem's, as JSON
    solver: str
    seed: int | None = None
    sample: int = 0
    status: str
    seconds: float | None = None  # one solve; only for an answer or `gave-up`
    iterations: int | None = None
    nodes: int | None = None
    peak_bytes: int | None = None
    warmup_seconds: float | None = None
    time_limit: float | None = None
    threads: int = 1
    answer: str = ""
    verified: str = "none"
    remembers: bool = False  # its repeats were implausibly faster than its first solve
    message: str = ""
    figures: dict[str, int | float] = field(default_factory=dict)  # as JSON
    picture: str = ""  # an SVG file, relative to the CSV's folder
    command: str = ""
    commit: str = ""
    dirty: bool | None = None
    cpu: str = ""
    cores: int | None = None
    system: str = ""
    jobs: int = 1  # how many cases ran at once on the machine
    python: str = ""
    numba: str = ""
    numpy: str = ""
    solverlab: str = ""
    # Added by format 2:
    params: dict[str, Any] = field(default_factory=dict)  # the solver's, as JSON
    plugin: str = ""  # the file or folder that a user's solver came from, with no absolute path
    submission: str = ""  # its name in a class folder
    calls_lab: bool = False  # a user's solver that called one of the lab's own
    worker: int | None = None  # which of the case's sets of fresh workers took the sample
    round: int | None = None  # rivals' samples of one case, seed and round were taken in turns
    startup_seconds: float | None = None  # what a program takes to start; it is part of `seconds`
    unit: str = ""  # what the solver counts as one node
    description: str = ""  # the solver's line
    task_description: str = ""

    def cells(self) -> list[str]:
        return [_cell(getattr(self, name), is_answer=name == "answer") for name in COLUMNS]


COLUMNS = tuple(column.name for column in fields(Row))


def _cell(value: object, is_answer: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, dict):
        finite = {k: v for k, v in value.items() if not isinstance(v, float) or math.isfinite(v)}
        return json.dumps(finite, separators=(",", ":"))
    text = str(value)
    if (is_answer or isinstance(value, int)) and text.isdigit() and len(text) > MAX_PLAIN_DIGITS:
        first = len(text) % 3 or 3
        return "_".join([text[:first], *(text[i : i + 3] for i in range(first, len(text), 3))])
    return "'" + text if text.startswith(ESCAPED_STARTS) else text
