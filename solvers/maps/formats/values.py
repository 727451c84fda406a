"""Maps, costs, queries and paths as Python values: arrays, or lists of lists."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, WrongAnswer, shown
from ..paths import Paths
from ..scenario import (
    MAX_COST,
    MAX_SIDE,
    MIN_COST,
    Costs,
    Scenario,
    Walls,
    check_query_count,
    check_size,
)


def moves_of(moves: object) -> int:
    if str(moves).strip() not in ("4", "8"):
        raise InputError(f"moves must be 4 or 8, not {shown(moves)}")
    return int(str(moves))


def walls_of(grid: object) -> Walls:
    """A copy of a grid of 0 and 1, or of truth values."""
    array = _numbers(grid)
    if array is None or array.ndim != 2:
        raise InputError(f"a grid is equally long rows of 0 and 1, not {_described(grid)}")
    check_size(array.shape[1], array.shape[0])
    walls = np.ascontiguousarray(array != 0)
    if (others := walls & (array != 1)).any():
        y, x = divmod(int(others.argmax()), array.shape[1])
        raise InputError(
            f"a grid holds 0 for an open tile and 1 for a wall, but {x},{y} holds {array[y, x]}; "
            "pass a comparison that is true for walls, such as grid > 0, and any costs apart"
        )
    return walls


def costs_of(given: object, shape: tuple[int, ...] | None) -> Costs:
    """A copy of a table of costs, for a map of this shape."""
    array = _numbers(given)
    if array is None or array.ndim != 2:
        raise InputError(f"costs are equally long rows of numbers, not {_described(given)}")
    if shape and array.shape != shape:
        raise InputError(
            f"the costs have the shape {array.shape} and the map {shape}, as rows and columns"
        )
    check_size(array.shape[1], array.shape[0])
    costs = array.astype(np.float64, "C")
    fine = (costs >= MIN_COST) & (costs <= MAX_COST) | (costs == np.inf)
    if not fine.all():
        y, x = divmod(int(fine.argmin()), array.shape[1])
        cost = costs[y, x]
        value = "NaN" if np.isnan(cost) else f"{cost:g}" + ", which is negative" * bool(cost < 0)
        rule = f"from {MIN_COST:g} to {MAX_COST:g}" if cost > 0 else "a number above 0"
        raise InputError(f"the cost of {x},{y} is {value}; a cost is {rule}, or inf for a wall")
    return costs


def ends_of(queries: Any) -> NDArray[np.int64]:
    """From pairs of (x, y) tiles, or rows of their four numbers."""
    ends = _whole_numbers(list(queries) if hasattr(queries, "__next__") else queries)
    if ends is not None and not ends.size:
        raise InputError("there are no queries")
    if ends is None or ends.shape[1:] not in ((2, 2), (4,)):
        raise InputError(
            f"queries are pairs of x,y tiles, such as [((0, 0), (3, 4))], not {_described(queries)}"
        )
    check_query_count(len(ends))
    return ends.reshape(-1, 2, 2)


def paths_of(scenario: Scenario, answer: Any) -> Paths:
    """From a list with each query's tiles. The answer to a single query needs no list around it."""
    count = len(scenario.posed)
    if isinstance(answer, Paths):
        waypoints, sizes = answer.waypoints, answer.sizes[answer.scenario.is_posed]
    else:
        if isinstance(answer, str | bytes | dict) or not np.iterable(answer):
            raise WrongAnswer(f"the answer is a list of paths, not {shown(answer)}")
        items = list(answer)
        if count == 1 and items and getattr(_numbers(items[0]), "shape", None) == (2,):
            items = [items]
        each = [_waypoints(item) for item in items]
        waypoints = np.concatenate([_waypoints(None), *each])
        sizes = np.array([len(path) for path in each], np.int64)
    if len(sizes) != count:
        raise WrongAnswer(f"it gives {len(sizes):,} paths for {count:,} queries")
    return Paths(scenario, waypoints, sizes)


def _waypoints(path: Any) -> NDArray[np.int16]:
    tiles = _whole_numbers([] if path is None else list(path) if np.iterable(path) else path)
    if tiles is None or (tiles.shape != (0,) and tiles.shape[1:] != (2,)):
        raise WrongAnswer(f"a path is a list of (x, y) tiles or None, not {shown(path)}")
    if (strays := tiles[(tiles < 0) | (tiles > MAX_SIDE)]).size:
        raise WrongAnswer(f"a path leaves the map, with the coordinate {strays[0]}")
    return tiles.astype(np.int16, "C").reshape(-1, 2)


def _numbers(value: object) -> NDArray[Any] | None:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array if array.dtype.kind in "biuf" else None


def _whole_numbers(value: object) -> NDArray[np.int64] | None:
    array = _numbers(value)
    if array is None or not ((array == np.trunc(array * 1.0)) & (np.abs(array) < 2**53)).all():
        return None
    return array.astype(np.int64)


def _described(value: object) -> str:
    return f"an array of shape {value.shape}" if isinstance(value, np.ndarray) else shown(value)
