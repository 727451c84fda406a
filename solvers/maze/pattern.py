"""The "42": 18 fully closed cells, and where they may stand. Its place is its top left cell."""

import functools
from collections.abc import Collection
from itertools import product

from ..errors import InputError, shown
from ..io import parse
from .sides import SIDES, Cell, beyond, cell_text

PICTURE = (
    "#...###",
    "#.....#",
    "###.###",
    "..#.#..",
    "..#.###",
)
WIDTH, HEIGHT = 7, 5
MIN_WIDTH, MIN_HEIGHT = WIDTH + 2, HEIGHT + 2
SHAPE = tuple((x, y) for y in range(HEIGHT) for x in range(WIDTH) if PICTURE[y][x] == "#")
NO_42: frozenset[Cell] = frozenset()

_REACH = 9  # moved this far, it is clear of the entry, the exit and the centre, wherever they are


@functools.lru_cache(maxsize=256)
def cells_at(place: Cell | None) -> frozenset[Cell]:
    return frozenset((place[0] + x, place[1] + y) for x, y in SHAPE) if place else NO_42


def place_of(cells: Collection[Cell]) -> Cell | None:
    return min(cells, default=None)


def middle(width: int, height: int) -> Cell:
    """Its usual place, which leaves the centre cell free."""
    return width // 2 - 3, height // 2 - 2


def has_room(width: int, height: int) -> bool:
    return width >= MIN_WIDTH and height >= MIN_HEIGHT


def choose_place(
    value: object, width: int, height: int, free: Collection[Cell] = (), pacman: bool = False
) -> Cell | None:
    """Where the key `pattern` puts it: true is the nearest place that fits, and x,y is that one.

    The set of its cells will do too, so that one maze's `pattern` can be given to the next.
    """
    if isinstance(value, set | frozenset):
        value = _parse_cells(value)
    if value is None:
        return None
    if not isinstance(value, list | tuple) and "," not in str(value):
        wanted = parse.boolean("pattern", value)
        return nearest_place(width, height, free, pacman) if wanted else None
    place = parse.pair("pattern", value, "x,y")
    if fault := _fault(place, width, height, free, pacman):
        raise InputError(f'the "42" cannot stand at {shown(place[0])},{shown(place[1])}: {fault}')
    return place


def nearest_place(
    width: int, height: int, free: Collection[Cell] = (), pacman: bool = False
) -> Cell | None:
    """The place nearest the middle that keeps every rule and leaves the `free` cells out.

    On a Pac-Man board it leaves a corridor at W // 2, H // 2. Any middle cell would keep the rule,
    but the assignment's older analyzer looks at that one.
    """
    if not has_room(width, height):
        return None
    x, y = middle(width, height)
    places = ((x + dx, y + dy) for dx, dy in _moves_by_distance())
    fitting = (p for p in places if not _fault(p, width, height, free, pacman))
    centre = width // 2, height // 2
    return next(
        (p for p in fitting if not pacman or _can_be_corridor(centre, p, width, height)), None
    )


def corners(width: int, height: int) -> list[Cell]:
    return [(x, y) for y in (0, height - 1) for x in (0, width - 1)]


def centres(width: int, height: int) -> list[Cell]:
    """The cells that count as the centre: an even side has two middles."""
    cells = product((width // 2, (width - 1) // 2), (height // 2, (height - 1) // 2))
    return list(dict.fromkeys(cells))


def _parse_cells(cells: Collection[object]) -> Cell | None:
    given = {parse.pair("a cell of the pattern", cell, "x,y") for cell in cells}
    place = place_of(given)
    if given != cells_at(place):
        raise InputError('these cells are not those of a "42"')
    return place


@functools.cache
def _moves_by_distance() -> list[Cell]:
    span = range(-_REACH, _REACH + 1)
    return sorted(product(span, span), key=lambda move: move[0] ** 2 + move[1] ** 2)


def _fault(place: Cell, width: int, height: int, free: Collection[Cell], pacman: bool) -> str:
    x, y = place
    margins = (x, y, width - WIDTH - x, height - HEIGHT - y)
    if min(margins) < 0:
        return f"it is {WIDTH}x{HEIGHT} cells and would stick out of the maze"
    if not _leaves_one_region(*(min(margin, 1) for margin in margins)):
        return "it would cut the maze in two"
    closed = cells_at(place)
    for cell in free:
        if cell in closed:
            return f"it would cover {cell_text(cell)}"
    can_be_corridor = functools.partial(_can_be_corridor, place=place, width=width, height=height)
    if pacman and not all(map(can_be_corridor, corners(width, height))):
        return "a Pac-Man board needs corridors in its corners"
    if pacman and not any(map(can_be_corridor, centres(width, height))):
        return "a Pac-Man board needs a corridor in its centre"
    return ""


def _can_be_corridor(cell: Cell, place: Cell, width: int, height: int) -> bool:
    closed = cells_at(place)
    around = {beyond(cell, side) for side in SIDES} - closed
    return cell not in closed and sum(0 <= x < width and 0 <= y < height for x, y in around) > 1


@functools.cache
def _leaves_one_region(left: int, top: int, right: int, bottom: int) -> bool:
    """Do the other cells hang together? A margin of one cell stands for any wider one."""
    unseen = set(product(range(-left, WIDTH + right), range(-top, HEIGHT + bottom))) - set(SHAPE)
    todo = [unseen.pop()]
    while todo:
        cell = todo.pop()
        reached = unseen.intersection(beyond(cell, side) for side in SIDES)
        unseen -= reached
        todo += reached
    return not unseen
