"""What a file says: a map, and perhaps queries or marks on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..scenario import Tile, Walls


@dataclass(frozen=True)
class MapFile:
    walls: Walls
    start: Tile | None = None
    goal: Tile | None = None
    ends: NDArray[np.int64] | None = None  # a scenario's queries
    stated: NDArray[np.float64] | None = None  # and their lengths
    notes: tuple[str, ...] = ()


def signs_in(rows: Sequence[str], signs: str) -> NDArray[np.bool_]:
    """Where equally long rows have one of these characters."""
    table = np.zeros(2**16, bool)
    table[list(map(ord, signs))] = True
    return np.array([table[np.frombuffer(row.encode("utf-16-le"), "<u2")] for row in rows])
