"""The ways in which a table of numbers can be a tour."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, WrongAnswer
from ...io import parse
from ..check.tours import as_squares, check_path
from ..problems import MAX_SQUARES
from ..squares import Squares, is_jump, label

Board = tuple[int, int]
Table = NDArray[Any]

CHESS = "chess squares"
_SAMPLED_SQUARES = 2000
_FEWEST_SQUARES = 6  # or any stray pair of numbers would be a tour of 1x1


class Claim(NamedTuple):
    """What a table says is a tour, under one reading."""

    tour: Squares
    rows: int
    cols: int
    first_number: int = 1
    reading: str = ""
    fault: str = ""  # why it is none
    more: tuple["Claim", ...] = ()  # the further tours of the same file


def best(table: Table, is_chess: bool, board: Board | None) -> Claim:
    """The first reading that is a tour, or else the one that comes nearest."""
    table = table.astype(np.int64) if is_chess else _without_labels(table.astype(np.int64))
    nearest = Claim(Squares(np.empty(0, np.int32), 1), 0, 0, fault="it is no tour of this board")
    for reading in (_chess,) if is_chess else READINGS:
        with contextlib.suppress(InputError, WrongAnswer):  # it does not fit this reading
            claims = (
                claim for claim in reading(table, board) if len(claim.tour) >= _FEWEST_SQUARES
            )
            for claim in map(checked, claims):
                if not claim.fault:
                    return claim
                nearest = max(nearest, claim, key=fit)
    return nearest


def checked(claim: Claim) -> Claim:
    try:
        if not claim.fault:
            check_path(claim.tour, claim.rows, claim.cols, claim.first_number)
    except WrongAnswer as fault:
        return claim._replace(fault=str(fault))
    return claim


def fit(claim: Claim) -> float:
    """The share of its steps that are knight's moves."""
    steps = np.diff(np.asarray(claim.tour[:_SAMPLED_SQUARES], np.int64), axis=0)
    return float(np.mean(abs(steps.prod(axis=1)) == 2)) if len(steps) else 0.0


def counts(line: Table) -> bool:
    """Are these labels, such as 1, 2, 3? No tour has consecutive numbers side by side."""
    rising = line if line[0] < line[-1] else line[::-1]
    return len(line) > 2 and rising[0] in (0, 1) and bool((np.diff(rising) == 1).all())


def _without_labels(table: Table) -> Table:
    if table.shape[1] > 1 and counts(table[:, 0]):
        table = table[:, 1:]
    return table[:, :-1] if table.shape[1] > 1 and counts(table[:, -1]) else table


def _boards(area: int, board: Board | None) -> list[Board]:
    """The boards of this area that can have a tour, the squarest first."""
    if board:
        return [board] if board[0] * board[1] == area else []
    sides = [side for side in range(math.isqrt(area), 2, -1) if area % side == 0]
    shapes = (((side, area // side), (area // side, side)) for side in sides)
    return list(dict.fromkeys(shape for both in shapes for shape in both))


def from_grid(grid: Table) -> Claim:
    rows, cols = parse.board(grid.shape, MAX_SQUARES)
    numbers, area = grid.ravel(), grid.size
    first = 0 if 0 in numbers and area not in numbers else 1
    squares = np.flatnonzero((numbers >= first) & (numbers < area + first))
    places = numbers[squares].astype(np.int64) - first
    times = np.bincount(places, minlength=area)
    indexes, fault = np.zeros(area, np.int32), ""
    indexes[places] = squares
    if not times.all():
        fault = f"the number {times.argmin() + first} is missing"
    if times.max() > 1:
        twice = int(np.argmax(times > 1))
        one, other = (label(divmod(int(at), cols)) for at in squares[places == twice][:2])
        fault = f"the number {twice + first} is repeated, at {one} and {other}, and {fault}"
    return Claim(Squares(indexes, cols), rows, cols, first, "a numbered grid", fault)


def from_pairs(pairs: Table, board: Board | None, reading: str = "row,column pairs") -> Claim:
    if reading != CHESS and pairs[:, 0].min() == pairs[:, 1].min() == 1:
        pairs, reading = pairs - 1, f"{reading} counted from 1"
    sides = [max(1, int(pairs[:, axis].max()) + 1) for axis in (0, 1)]
    rows, cols = board or parse.board(sides, MAX_SQUARES)
    tour = as_squares(pairs, rows, cols)
    if len(tour) == rows * cols + 1 and tour[0] == tour[-1] and is_jump(*tour[-2:]):
        tour = tour[:-1]  # a closed tour, written with its way home
    return Claim(tour, rows, cols, reading=reading)


def from_chess(ranks: Table, files: Table, board: Board | None) -> Claim:
    """Files count from 0, for a."""
    board = board or parse.board((int(ranks.max()), int(files.max()) + 1), MAX_SQUARES)
    return from_pairs(np.column_stack([board[0] - ranks, files]), board, CHESS)


def _is_chain(items: Table) -> bool:
    """Are these the two ends of each move, so that most stand twice?"""
    if len(items) % 2 or len(items) < 4:
        return False
    return bool((items[1:-1:2] == items[2::2]).all(axis=1).mean() >= 0.5)


def _unchained(items: Table) -> tuple[Table, str]:
    """The squares of a list of moves, and its first gap. A list of squares comes back as it is."""
    if not _is_chain(items):
        return items, ""
    linked = (items[1:-1:2] == items[2::2]).all(axis=1)
    gap = f"move {linked.argmin() + 2} does not start where the one before it ends"
    return np.vstack([items[:1], items[1::2]]), "" if linked.all() else gap


def _grids(table: Table, board: Board | None) -> Iterator[Claim]:
    shapes = _boards(table.size, board)
    for shape in sorted(shapes, key=lambda shape: shape != table.shape):
        yield from_grid(table.reshape(shape))


def _pairs(table: Table, board: Board | None) -> Iterator[Claim]:
    choices = [table.reshape(-1, 2)] if table.size % 2 == 0 else []
    if table.shape[1] > 2 and not (table.shape[1] == 4 and _is_chain(choices[0])):
        choices.append(table[:, :2])  # the other columns say more about each square
    for choice in choices:
        pairs, gap = _unchained(choice)
        kind = "pairs" if pairs is choice else "moves from square to square"
        spans = tuple(np.ptp(pairs, axis=0) + 1)
        if board and spans != board and spans == board[::-1]:
            yield from_pairs(pairs[:, ::-1], board, f"x,y {kind}")._replace(fault=gap)
        else:
            yield from_pairs(pairs, board, f"row,column {kind}")._replace(fault=gap)


def _indexes(table: Table, board: Board | None) -> Iterator[Claim]:
    indexes, gap = _unchained(table.reshape(-1, 1))
    first = int(indexes.min() == 1)
    area = int(indexes.max()) + 1 - first
    if indexes.min() < 0 or area > 4 * len(indexes):  # these are other numbers
        return
    for rows, cols in [board] if board else _boards(area, None):
        pairs = np.hstack(np.divmod(indexes - first, cols))
        reading = "square indexes" + " counted from 1" * first
        yield from_pairs(pairs, (rows, cols), reading)._replace(fault=gap)


def _offsets(table: Table, board: Board | None) -> Iterator[Claim]:
    """Each move as (down, right), perhaps after the first square."""
    if table.size % 2 == 0 and table.min() < 0:
        moves = table.reshape(-1, 2)
        for pairs in (np.vstack([(0, 0), moves]).cumsum(axis=0), moves.cumsum(axis=0)):
            with contextlib.suppress(WrongAnswer):
                yield from_pairs(pairs - pairs.min(axis=0), board, "moves as offsets")


def _chess(table: Table, board: Board | None) -> Iterator[Claim]:
    squares, gap = _unchained(table.reshape(-1, 2))
    yield from_chess(squares[:, 1], squares[:, 0], board)._replace(fault=gap)


READINGS: tuple[Callable[[Table, Board | None], Iterator[Claim]], ...] = (
    _grids,
    _pairs,
    _indexes,
    _offsets,
)
