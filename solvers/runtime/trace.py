"""The steps of a search, noted by the solver itself.

Only a process started with SOLVERLAB_TRACED=1 keeps them. In any other, `note` does nothing, and
in a kernel it compiles to nothing (see `core.compiler.notes`).
"""

import contextlib
import functools
import itertools
import math
import operator
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import InputError, unknown

if TYPE_CHECKING:  # a solver that only notes does without numpy
    import numpy as np
    from numpy.typing import NDArray

TRACED = os.environ.get("SOLVERLAB_TRACED") == "1"
MAX_EVENTS = 2_000_000  # all of plain minimax on 3x3 fits

KINDS = ("node", "backtrack", "cutoff", "table-hit", "wall", "wall-closed", "grid", "reached")
FIELDS = ("at", "to", "depth", "value", "alpha", "beta")
ABSENT = -(2**63)
_LARGEST = 2**53  # whole numbers past this lose digits in a browser

Event = dict[str, Any]

# What is no whole number, such as a (row, column) pair, is stored as a code just above ABSENT.
_codes: dict[object, int] = {}
_closed_at: int | None = None


@functools.cache
def events() -> "NDArray[np.int64]":
    """A row an event: its kind, then FIELDS. Row 0 counts the events noted, kept or not. Events
    past the cap all land in the last row, which is never read."""
    import numpy as np

    return np.zeros((MAX_EVENTS + 2 if TRACED else 1, 1 + len(FIELDS)), np.int64)


class Closed(BaseException):
    """Ends a Python solver that goes on noting after its trace was closed."""


def note(
    kind: str,
    at: Any = None,
    to: Any = None,
    depth: Any = None,
    value: Any = None,
    alpha: Any = None,
    beta: Any = None,
) -> None:
    """Note one step of a search, for `--trace` and the replay. Otherwise it does nothing.

    The kind is "node", "backtrack", "cutoff", "table-hit", "wall", "wall-closed" or "reached".
    `at` and `to` are squares or cells, as the task's pairs or as numbers by rows. A numba function
    gives numbers.
    """
    if TRACED:
        if kind not in KINDS:
            raise unknown_kind(kind)
        if _closed_at is not None:
            raise Closed
        table = events()
        table[0, 0] = row = table[0, 0] + 1
        if row <= MAX_EVENTS:
            table[row] = KINDS.index(kind), *map(_stored, (at, to, depth, value, alpha, beta))


def unknown_kind(kind: object) -> InputError:
    return unknown("kind of step", kind, (name for name in KINDS if name != "grid"))


def _stored(given: Any) -> int:
    if given is ABSENT or given is None:
        return ABSENT
    plain = given if type(given) is int and abs(given) < _LARGEST else _plain(given)
    return plain if type(plain) is int else _codes.setdefault(plain, ABSENT + 1 + len(_codes))


def _plain(given: Any) -> object:
    """A value that can be hashed, and written as JSON."""
    import numpy as np

    if isinstance(given, tuple | list) or (isinstance(given, np.ndarray) and given.ndim):
        return tuple(map(_plain, given))
    with contextlib.suppress(TypeError):
        whole = int(operator.index(given))
        return whole if abs(whole) < _LARGEST else str(whole)
    if isinstance(given, float | np.floating) and math.isfinite(given):
        return float(given)
    return str(given)


def note_grid(cols: int, stride: int, origin: int = 0) -> None:
    """From here on `at` and `to` index a padded array, whose cell 0,0 is at `origin`."""
    note("grid", origin, stride, cols)


def unnoted(search: Callable[..., Any]) -> Callable[..., Any]:
    """A search that is not the solver's own, such as its opponent's, and so leaves no steps."""

    def forgetting(*arguments: Any) -> Any:
        noted = events()[0, 0]
        found = search(*arguments)
        events()[0, 0] = noted
        return found

    return forgetting if TRACED else search


def start() -> None:
    """Forget what was noted so far, such as the carving of the maze that is to be searched."""
    global _closed_at
    events()[0, 0], _closed_at = 0, None
    _codes.clear()


def close() -> None:
    """Keep nothing from here on: what a stopped search notes on its way out is not true."""
    global _closed_at
    if _closed_at is None:
        _closed_at = int(events()[0, 0])


def is_full() -> bool:
    return bool(events()[0, 0] > MAX_EVENTS)


class Column(NamedTuple):
    """One field of all events: its distinct values, None for absent, and each event's index."""

    values: list[Any]
    indexes: "NDArray[np.unsignedinteger[Any]]"


Columns = dict[str, Column]  # the kind, then FIELDS


def columns(cap: int = MAX_EVENTS) -> tuple[Columns, bool]:
    """The events since `start`, with cells as `row * cols + col`, and whether some were cut."""
    noted = int(events()[0, 0]) if _closed_at is None else _closed_at
    kinds, *fields = _unpadded(events()[1 : 1 + min(noted, cap)].T.copy())
    labels = {ABSENT: None} | {code: label for label, code in _codes.items()}
    found = {"kind": _column(kinds, dict(enumerate(KINDS)))}
    found |= {name: _column(field, labels) for name, field in zip(FIELDS, fields, strict=True)}
    return found, noted > cap or _closed_at is not None


def _unpadded(table: "NDArray[np.int64]") -> "NDArray[np.int64]":
    import numpy as np

    is_grid = table[0] == KINDS.index("grid")
    for first, end in itertools.pairwise([*np.flatnonzero(is_grid), len(is_grid)]):
        origin, stride, cols = table[1:4, first]
        cells = table[1:3, first + 1 : end]
        is_number = cells > -_LARGEST
        rows, rest = np.divmod(cells[is_number] - origin, stride)
        cells[is_number] = rows * cols + rest
    return table[:, ~is_grid] if is_grid.any() else table


def _column(field: "NDArray[np.int64]", labels: dict[int, Any]) -> Column:
    import numpy as np

    distinct = np.unique(field)
    indexes = np.searchsorted(distinct, field).astype(np.min_scalar_type(len(distinct)))
    return Column([labels.get(value, value) for value in distinct.tolist()], indexes)


def each_event(found: Columns) -> Iterator[Event]:
    fields = [map(values.__getitem__, indexes.tolist()) for values, indexes in found.values()]
    for row in zip(*fields, strict=True):
        yield {name: value for name, value in zip(found, row, strict=True) if value is not None}


def collect(cap: int = MAX_EVENTS) -> tuple[list[Event], bool]:
    """`columns` as a list of events."""
    found, is_cut = columns(cap)
    return list(each_event(found)), is_cut
