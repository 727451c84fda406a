"""What a file says: a map, and perhaps queries or marks on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..scenario import Queries, Sheet, Tile


@dataclass(frozen=True)
class MapFile:
    sheet: Sheet
    start: Tile | None = None
    goal: Tile | None = None
    queries: Queries | None = None  # a scenario's
    notes: tuple[str, ...] = ()


def signs_in(rows: Sequence[str], signs: str) -> NDArray[np.bool_]:
    """Where equally long rows have one of these characters."""
    table = np.zeros(2**16, bool)
    table[list(map(ord, signs))] = True
    return np.array([table[np.frombuffer(row.encode("utf-16-le"), "<u2")] for row in rows])
