"""The steps of a search, noted by the solver itself.

Only a process started with SOLVERLAB_TRACED=1 keeps them. In any other, `note` does nothing, and
in a kernel it compiles to nothing (see `core.trace`).
"""

import os
from typing import Any

import numpy as np

TRACED = os.environ.get("SOLVERLAB_TRACED") == "1"
MAX_EVENTS = 2_000_000  # all of plain minimax on 3x3 fits

KINDS = ("node", "backtrack", "cutoff", "table-hit", "wall", "wall-closed", "grid")
FIELDS = ("at", "to", "depth", "value", "alpha", "beta")
ABSENT = -(2**63)

# A row an event: its kind, then FIELDS. Row 0 counts the events noted, kept or not. Events past
# the cap all land in the last row, which is never read.
events = np.zeros((MAX_EVENTS + 2 if TRACED else 1, 1 + len(FIELDS)), np.int64)


def note(
    kind: str,
    at: int = ABSENT,
    to: int = ABSENT,
    depth: int = ABSENT,
    value: int = ABSENT,
    alpha: int = ABSENT,
    beta: int = ABSENT,
) -> None:
    """Note one step of a search, from Python or from a numba function."""
    if TRACED:
        events[0, 0] += 1
        row = min(events[0, 0], MAX_EVENTS + 1)
        events[row] = KINDS.index(kind), at, to, depth, value, alpha, beta


def note_grid(cols: int, stride: int, origin: int = 0) -> None:
    """From here on `at` and `to` index a padded array, whose cell 0,0 is at `origin`."""
    note("grid", origin, stride, cols)


def start() -> None:
    """Forget what was noted so far, such as the carving of the maze that is to be searched."""
    events[0, 0] = 0


def collect(cap: int = MAX_EVENTS) -> tuple[list[dict[str, Any]], bool]:
    """The events since `start`, with cells as `row * cols + col`, and whether some were cut."""
    noted, found = int(events[0, 0]), []
    origin, stride, cols = 0, 1, 1
    for kind, *values in events[1 : 1 + min(noted, cap)].tolist():
        if KINDS[kind] == "grid":
            origin, stride, cols = values[:3]
            continue
        event = {name: value for name, value in zip(FIELDS, values, strict=True) if value != ABSENT}
        for name in event.keys() & {"at", "to"}:
            row, col = divmod(event[name] - origin, stride)
            event[name] = row * cols + col
        found.append({"kind": KINDS[kind], **event})
    return found, noted > cap
