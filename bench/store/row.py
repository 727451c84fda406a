"""One row of a results CSV, and how its values are spelt. docs/results.md is the user's view."""

import json
import math
import re
from dataclasses import dataclass, field, fields
from typing import Any

FORMAT = 3
PLUGIN_TASK = "plug-in"  # in the row of a file that brought no solver
MAX_PLAIN_DIGITS = 15  # pandas and spreadsheets round longer integers
# A spreadsheet would run a cell that starts like a formula, so that gets an apostrophe first.
# Depending on its settings, it skips spaces, and starts a cell at a semicolon, bar or tab too.
_FORMULA = r"""(?=[\s"]*[-=+@'])"""
_CELL_START = re.compile(rf"(^|[;|\t\r\n]){_FORMULA}")
_ESCAPE = re.compile(rf"(^|[;|\t\r\n])'{_FORMULA}")
_FIRST_ESCAPE = re.compile(r"(^)'(?=[-=+@'])")  # all that version 1 escaped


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
    random: bool = False  # the solver says that its outcome depends on the seed
    suite_digest: str = ""  # names the suite's cases and settings, for --resume
    code_digest: str = ""  # names the lab's code and, after a "+", the user's solver's
    # Added by format 3:
    varies: bool = False  # its cost is a draw: the seed changes the input, or a repeat the cost
    curve: list[tuple[float, float]] | None = None  # seconds and cost of each better answer

    def cells(self) -> list[str]:
        return [cell(getattr(self, name), is_answer=name == "answer") for name in COLUMNS]


COLUMNS = tuple(column.name for column in fields(Row))
OLDER_LAYOUTS = [COLUMNS[: COLUMNS.index(first_new)] for first_new in ("params", "varies")]
BLANK = Row(task="", instance="", solver="", status="", case_rows=0)  # what an empty cell means


def cell(value: object, is_answer: bool = False) -> str:
    """A value as any CSV of ours spells it."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, dict):
        finite = {k: v for k, v in value.items() if not isinstance(v, float) or math.isfinite(v)}
        return _escaped_json(json.dumps(finite, separators=(",", ":")))
    if isinstance(value, list):
        return json.dumps([[float(f"{at:.6g}"), cost] for at, cost in value], separators=(",", ":"))
    text = str(value)
    if (is_answer or isinstance(value, int)) and text.isdigit() and len(text) > MAX_PLAIN_DIGITS:
        first = len(text) % 3 or 3
        return "_".join([text[:first], *(text[i : i + 3] for i in range(first, len(text), 3))])
    return _CELL_START.sub(r"\1'", text)


def unescaped(text: str, version: int = FORMAT) -> str:
    return (_ESCAPE if version > 1 else _FIRST_ESCAPE).sub(r"\1", text)


def upgraded(cells: dict[str, str]) -> dict[str, str]:
    """An older row's cells as this version spells them."""
    if "params" not in cells:
        cells = {
            name: _escaped_json(text) if name in ("keys", "figures") else cell(unescaped(text, 1))
            for name, text in cells.items()
        }
    return dict(zip(COLUMNS, BLANK.cells(), strict=True)) | cells | {"format": str(FORMAT)}


def _escaped_json(text: str) -> str:
    """JSON has an escape of its own, so the cell stays JSON for any reader."""
    return re.sub(f"[;|]{_FORMULA}", lambda sign: f"\\u{ord(sign[0]):04x}", text)
