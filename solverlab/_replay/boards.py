"""What the player must know of each task: its board, and how an answer lies on it.

Cells are numbered by rows. A task that is not listed here, or too large a board, gets a plain view.
"""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solverlab.bench.text import counted
from solverlab.solvers.maps.formats.pictures import shades_of
from solverlab.solvers.registry import task_of

MAX_DRAWN_CELLS = 2048 * 2048
MAX_DRAWN_TOUR = 20_000

# The rivals that show a task's lesson best.
PAIRS = {
    "tour": ("iterative", "warnsdorff"),
    "count": ("iterative", "pruned"),
    "carve": ("dfs", "kruskal"),
    "braid": ("pacman", "partial"),
    "route": ("bfs", "astar"),
    "game": ("minimax", "alphabeta"),
    "pathfind": ("astar", "jps"),
}
_BY_ROW_AND_COLUMN = ("tour", "count", "game")  # the others give cells as (x, y)
_ALL_WALLS, _SHUT_IN = 15, 31  # the second is a free tile with no free neighbour


def deflated(array: NDArray[Any]) -> str:
    return base64.b64encode(zlib.compress(array.tobytes(), 3)).decode()


def board_of(problem: Any) -> dict[str, Any]:
    """The board of a prepared problem, as `static/replay/views.js` reads it."""
    task = task_of(problem).name
    if task not in PAIRS or problem.size > MAX_DRAWN_CELLS:
        return {"view": "plain"}
    rows, cols = _shape(problem)
    board: dict[str, Any] = {"rows": rows, "cols": cols}
    if task == "game":
        return board | {"view": "game", "cells": problem.cells, "toMove": problem.to_move}
    if task in ("tour", "count"):
        played = _cells(problem, problem.played) if task == "tour" else []
        return board | {"view": "tour", "played": played, "counts": task == "count"}
    if task == "pathfind":
        queries = [_cells(problem, query) for query in problem.queries]
        walls = deflated(_walls_of_tiles(problem.grid))
        if problem.costs is not None:
            board["costs"] = deflated(shades_of(problem.costs, 256))
        return board | {"view": "route", "tiles": True, "walls": walls, "queries": queries}
    maze = problem.blank() if task == "carve" else problem.maze
    board |= {"walls": deflated(np.array(maze.rows(), np.uint8))}
    if task == "route":
        queries = [_cells(problem, [problem.entry, *problem.goals])]
        return board | {"view": "route", "queries": queries}
    return board | {"view": "carve", "sealed": _cells(problem, problem.pattern)}


def numbered(problem: Any, noted: object) -> object:
    """A cell that was noted as the task's pair, as its number. Anything else stays as it is."""
    task = task_of(problem).name
    match noted:
        case (int(first), int(second)) if task in PAIRS:
            row, col = (first, second) if task in _BY_ROW_AND_COLUMN else (second, first)
            rows, cols = _shape(problem)
            if 0 <= row < rows and 0 <= col < cols:
                return row * cols + col
    return noted


def paths_of(problem: Any, answer: Any) -> list[list[int]]:
    """The lines that an answer draws on the board."""
    task = task_of(problem)
    if task.name == "tour" and problem.size <= MAX_DRAWN_TOUR:
        return [_cells(problem, [*answer, *[answer[0]] * problem.closed])]
    if task.name == "route":
        steps = {"N": -problem.width, "E": 1, "S": problem.width, "W": -1}
        return [np.cumsum([*_cells(problem, [problem.entry]), *map(steps.get, answer)]).tolist()]
    if task.name == "pathfind":
        return [_cells(problem, turns) for turns in answer.as_solved()]
    return []


def in_words(problem: Any, answer: Any) -> str:
    """An answer in a few words, or none where its task has no such words."""
    match task_of(problem).name:
        case "tour":
            return "a tour"
        case "count":
            return counted(answer, "tour")
        case "carve" | "braid":
            return counted(len(answer.dead_ends()), "dead end")
        case "route":
            return counted(len(answer), "move")
        case "game":
            return f"{answer.value} for {problem.to_move.upper()}"
    return ""


def _shape(problem: Any) -> tuple[int, int]:
    if task_of(problem).name in _BY_ROW_AND_COLUMN:
        return problem.rows, problem.cols
    return problem.height, problem.width


def _cells(problem: Any, pairs: Any) -> list[int]:
    cols = _shape(problem)[1]
    weights = (cols, 1) if task_of(problem).name in _BY_ROW_AND_COLUMN else (1, cols)
    return (np.array(list(pairs), np.int64).reshape(-1, 2) @ weights).tolist()


def _walls_of_tiles(blocked: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """A map of tiles as a maze: a side is closed towards a blocked tile or the edge."""
    edged = np.pad(blocked, 1, constant_values=True).astype(np.uint8)
    walls = edged[:-2, 1:-1] | edged[1:-1, 2:] << 1 | edged[2:, 1:-1] << 2 | edged[1:-1, :-2] << 3
    walls[walls == _ALL_WALLS] = _SHUT_IN
    walls[blocked] = _ALL_WALLS
    return walls.astype(np.uint8)
