"""Made-up maps of the kinds that benchmarks use, and random queries on any map."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.jit import jit
from ..core.rng import below
from ..core.types import Bits, I32s, U8s, u64
from ..errors import InputError
from .regions import label_regions
from .scenario import Sheet, Walls

Generator = np.random.Generator

_EXTRA_DOORS = 0.6  # the share of a spanning tree's walls that get a door all the same
_BUILT_ON = 0.3  # the share of a city that buildings would cover if none overlapped


def city(width: int, height: int, scale: int, random: Generator) -> Walls:
    """Buildings about `scale` tiles long, at any angle, on open ground."""
    from PIL import Image, ImageDraw

    count = min(round(_BUILT_ON * width * height / (0.6 * scale**2)), 1_000_000)
    centres = random.random((count, 1)) * width + 1j * random.random((count, 1)) * height
    outlines = np.array([-1 - 0.6j, 1 - 0.6j, 1 + 0.6j, -1 + 0.6j]) * scale / 2
    turns = random.uniform(0.5, 1.4, (count, 1)) * np.exp(2j * np.pi * random.random((count, 1)))
    image = Image.new("1", (width, height))
    pen = ImageDraw.Draw(image)
    for building in (centres + outlines * turns).view(np.float64):
        pen.polygon(building.tolist(), fill=1)
    return np.asarray(image, np.uint8) != 0


def maze(width: int, height: int, scale: int, random: Generator) -> Walls:
    """A maze without loops, whose corridors are `scale` tiles wide."""
    plan = _floor_plan(width, height, scale, random)
    return plan[np.ix_(_plan_lines(height, scale), _plan_lines(width, scale))]


def rooms(width: int, height: int, scale: int, random: Generator) -> Walls:
    """Square rooms `scale` tiles wide, with a narrow door in most walls."""
    plan = _floor_plan(width, height, scale, random)
    walls = (_plan_lines(height, scale)[:, None] % 2 == 0) | (_plan_lines(width, scale) % 2 == 0)
    for turned_plan, turned_walls in ((plan, walls), (plan.T, walls.T)):
        between = turned_plan[1::2, 2:-1:2]
        rows, columns = np.nonzero(~between | (random.random(between.shape) < _EXTRA_DOORS))
        tops = 1 + rows * (scale + 1)
        doors = tops + random.integers(np.minimum(scale, len(turned_walls) - tops))
        turned_walls[doors, (columns + 1) * (scale + 1)] = False
    return walls


def scattered(width: int, height: int, scale: int, random: Generator) -> Walls:
    """Single walls at random, on one tile in `scale`."""
    return random.integers(scale, size=(height, width), dtype=np.uint16) == 0


def rough(width: int, height: int, scale: int, random: Generator) -> NDArray[np.float64]:
    """No walls, and whole costs from 1 to `scale` at random."""
    return random.integers(1, scale + 1, (height, width)).astype(np.float64)


class Terrain(NamedTuple):
    make: Callable[[int, int, int, Generator], Walls | NDArray[np.float64]]
    usual_scale: int
    least_scale: int
    has_costs: bool = False  # and no walls

    def sheet(self, width: int, height: int, scale: int, random: Generator) -> Sheet:
        made: Any = self.make(width, height, scale, random)
        return Sheet(np.isinf(made), costs=made) if self.has_costs else Sheet(made)


TERRAINS = {
    "city": Terrain(city, 40, 2),
    "maze": Terrain(maze, 1, 1),
    "rooms": Terrain(rooms, 15, 1),
    "random": Terrain(scattered, 10, 2),
    "rough": Terrain(rough, 10, 1, has_costs=True),
}


def random_ends(walls: Walls, count: int, near: int | None, random: Generator) -> NDArray[np.int64]:
    """Queries between tiles of the map's largest region, so that each has a path. A goal is at
    most `near` columns and rows from its start."""
    if walls.all():
        raise InputError("the map has no open tile")
    labels = label_regions(np.pad(~walls, 1).view(np.uint8))[1:-1, 1:-1]
    in_region = labels == np.bincount(labels[~walls]).argmax()
    tiles = random.choice(np.flatnonzero(in_region), (count, 2))
    ends = np.stack([tiles % walls.shape[1], tiles // walls.shape[1]], axis=2)
    left = np.arange(count)
    while near and len(left):  # it ends, since the start itself will do
        starts = ends[left, 0]
        beyond = np.minimum(starts + near + 1, walls.shape[::-1])
        ends[left, 1] = goals = random.integers(np.maximum(starts - near, 0), beyond)
        left = left[~in_region[goals[:, 1], goals[:, 0]]]
    return ends


def _plan_lines(tiles: int, scale: int) -> NDArray[np.int64]:
    """For each tile along a side, its line of the floor plan: even for a wall, odd for a room."""
    room, within = np.divmod(np.arange(tiles), scale + 1)
    return 2 * room + (within > 0)


def _floor_plan(width: int, height: int, scale: int, random: Generator) -> Walls:
    """A spanning tree of the rooms, with a tile for each room, wall and post."""
    across, down = ((side + scale - 1) // (scale + 1) for side in (width, height))
    plan = np.ones((2 * down + 1, 2 * across + 1), np.uint8)
    if across and down:
        stack, state = np.empty(across * down, np.int32), u64(int(random.integers(2**63)))
        _carve(plan, plan.shape[1], plan.size, stack, state)
    return plan != 0


@jit
def _carve(plan: U8s, stride: int, size: int, stack: I32s, state: Bits) -> None:
    """Depth first: from the newest room that has one, open the wall to a random unvisited room."""
    stack[0], plan[stride + 1], height = stride + 1, 0, 1
    while height:
        room, choices, chosen = stack[height - 1], 0, 0
        for step in (-stride, stride, -1, 1):
            other = room + 2 * step
            if 0 < other < size and 0 < (room + step) % stride < stride - 1 and plan[other]:
                choices += 1
                state, draw = below(state, choices)
                chosen = chosen if draw else step
        if choices:
            plan[room + chosen] = plan[room + 2 * chosen] = 0
            stack[height] = room + 2 * chosen
        height += 1 if choices else -1
