"""How a tour and its problem show themselves to `print` and to Jupyter."""

import numpy as np

from ..upward import supply
from .formats import drawing
from .problems import Tour
from .squares import Squares, is_jump


def _tour_text(tour: Squares) -> str:
    return drawing.text(tour, *board) if (board := _covered(tour)) else repr(tour)


def _tour_svg(tour: Squares) -> str | None:
    board = _covered(tour)
    return board and drawing.thumbnail(tour, *board, is_jump(tour[-1], tour[0]))


def _covered(tour: Squares) -> tuple[int, int] | None:
    """The board that these squares fill; None for a part of a tour."""
    rows, left_over = divmod(len(tour), tour.cols)
    if left_over or not rows or tour.indexes.min() < 0 or tour.indexes.max() >= len(tour):
        return None
    return rows, tour.cols


def _played_svg(problem: Tour) -> str | None:
    rows, cols = problem.rows, problem.cols
    played = np.array([row * cols + col for row, col in problem.played], np.int32)
    return drawing.thumbnail(Squares(played, cols), rows, cols, closed=False)


supply(Squares, text=_tour_text, svg=_tour_svg)
supply(Tour, svg=_played_svg)
