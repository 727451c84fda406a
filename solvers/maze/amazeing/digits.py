"""Whether closed cells can be somebody's "42". The assignment does not fix its shape."""

from itertools import islice, product

from ...core.planes import Plane, cells_of, count_cells
from .. import pattern
from ..sides import Cell, cell_text

_CLOSED_FOUR = {*pattern.SHAPE, (2, 0), (2, 1)}  # many programs draw the 4 with two full strokes
_SMALLEST_DIGIT = 5
_MOST_CELLS = 100_000


def usual_place(closed: Plane) -> Cell | None:
    """Where they stand, if they have one of the usual shapes."""
    cells = list(islice(cells_of(closed), len(_CLOSED_FOUR) + 1))
    left, top = cells[0]
    shape = {(x - left, y - top) for x, y in cells}
    return cells[0] if shape in (set(pattern.SHAPE), _CLOSED_FOUR) else None


def why_no_digits(closed: Plane) -> str | None:
    """Two digits are one or two clumps of strokes. Anything else was left out by the carver."""
    if count_cells(closed) > _MOST_CELLS:
        return f"over {_MOST_CELLS:,} cells are closed"
    clumps = sorted(_clumps(set(cells_of(closed))), key=len)
    for clump in clumps:
        xs, ys = zip(*clump, strict=True)
        box = (max(xs) - min(xs) + 1) * (max(ys) - min(ys) + 1)
        if len(clumps) > 2 or len(clump) < _SMALLEST_DIGIT or len(clump) > 0.9 * box:
            return f"the closed cells at {cell_text(min(clump))} are no part of a digit"
    return "too few cells are closed" if count_cells(closed) < 2 * _SMALLEST_DIGIT else None


def _clumps(cells: set[Cell]) -> list[list[Cell]]:
    """The groups of cells that touch, if only at a corner."""
    clumps = []
    while cells:
        clumps.append(clump := [cells.pop()])
        for x, y in clump:
            near = cells.intersection(product(range(x - 1, x + 2), range(y - 1, y + 2)))
            cells -= near
            clump += near
    return clumps
