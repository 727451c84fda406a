"""The knight's graph, as the outside libraries want it."""

from collections.abc import Iterator

from solverlab.solvers.knight.search.moves import MOVES


def jumps(rows: int, cols: int) -> Iterator[tuple[int, int]]:
    """Every move as (from, to), with squares numbered row by row."""
    for row in range(rows):
        for col in range(cols):
            for down, right in MOVES:
                if 0 <= row + down < rows and 0 <= col + right < cols:
                    yield row * cols + col, (row + down) * cols + col + right
