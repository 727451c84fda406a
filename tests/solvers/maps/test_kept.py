"""A `Map` answers as a fresh one would, whatever was asked and edited before."""

import copy
import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from solverlab import InputError, Map
from solverlab.solvers.maps import kept
from solverlab.solvers.maps.search import heap, wave
from tests.solvers.maps.reference import field, random_costs, random_maps, walked

both_moves = pytest.mark.parametrize("moves", [4, 8])


def cost_of(path, costs):
    return sum(math.dist(a, b) * costs[b[::-1]] for a, b in itertools.pairwise(path))


@both_moves
def test_distances_are_those_of_scipy(moves):
    random = np.random.default_rng(1)
    for index, (grid, _) in enumerate(random_maps(15, [1, 2, 7, 15])):
        costs = random_costs(grid.shape, index, random) ** (1 + 4 * (index > 10))
        expected = field(np.where(grid, np.inf, costs), (0, 0), moves)
        assert Map(grid, costs, moves).distances((0, 0)) == pytest.approx(expected, rel=1e-12)


@both_moves
@pytest.mark.parametrize("has_costs", [False, True])
def test_no_answer_after_an_edit_is_stale(moves, has_costs):
    random = np.random.default_rng(2)
    for index, (grid, _) in enumerate(random_maps(24, [1, 3, 9, 63, 64, 65, 130])):
        costs = random_costs(grid.shape, index, random) if has_costs else np.ones(grid.shape)
        town = Map(grid, costs if has_costs else None, moves)
        for _ in range(6):
            start, goal, *edits = map(
                tuple, random.integers(grid.shape[::-1], size=(30, 2)).tolist()
            )
            for tile in edits + (town.path(start, goal) or [])[1:-1:7]:
                grid[tile[::-1]] ^= True
                (town.block if grid[tile[::-1]] else town.clear)(tile)
            fresh = Map(grid, costs, moves).distances(start)
            assert np.array_equal(town.distances(start), fresh)
            for end in [goal, *edits[:4]]:
                if (path := town.path(start, end)) is None:
                    assert fresh[end[::-1]] == np.inf
                else:
                    assert (path[0], path[-1]) == (start, end)
                    assert cost_of(path, costs) == pytest.approx(fresh[end[::-1]])
                    walked(grid, path, moves)


def test_a_cleared_tile_has_its_own_cost_however_far_from_the_rest():
    town = Map([[0, 1, 0], [0, 1, 0], [0, 1, 0]], [[5, 1e9, 5], [5, np.inf, 5], [5, 1e-3, 5]], 4)
    assert town.path((0, 0), (2, 0)) is None
    for y, cost in enumerate([1e9 + 5, 16, 16]):
        town.clear((1, y))
        assert town.distances((0, 0))[0, 2] == cost
    assert town.path((0, 2), (2, 2)) == [(0, 2), (1, 2), (2, 2)]


def test_it_shares_nothing_with_its_input_or_its_copies():
    grid = np.zeros((1, 3), bool)
    town = Map(grid)
    twin, before = copy.deepcopy(town), town._repr_svg_()
    town.block(np.array([1, 0]))
    assert (town.path((0, 0), (2, 0)), len(twin.path([0, 0], "2,0")), grid.any()) == (
        None,
        3,
        False,
    )
    assert town.path((1, 0), (1, 0)) is None
    assert before == twin._repr_svg_() != town._repr_svg_()


def test_it_keeps_water_and_land_apart():
    lake = Map("type octile\nheight 3\nwidth 4\nmap\nWWWW\n.WW.\n....\n", moves=4)
    assert lake.path((0, 0), (0, 1)) is None
    assert (lake.distances((0, 0))[0, 3], lake.distances((0, 1))[1, 3]) == (3, 5)
    lake.block((1, 0))
    assert lake.path((0, 0), (3, 0)) is None


@pytest.mark.parametrize(
    "costs", [None, np.arange(1.0, 401).reshape(20, 20) ** 2, np.ones((20, 20))]
)
def test_a_search_that_runs_out_of_room_gets_more(monkeypatch, costs):
    grid = np.indices((20, 20)).prod(axis=0) % 2
    expected = Map(grid, costs).distances((0, 0))
    for module in (wave, kept):
        monkeypatch.setattr(
            module, "new_heap", lambda size: heap.new_heap(2 if size > 99 else size)
        )
    town = Map(grid, costs)
    path = town.path((0, 0), (18, 18))
    assert cost_of(path, np.ones((20, 20)) if costs is None else costs) == expected[18, 18]
    assert np.array_equal(town.distances((0, 0)), expected)


def test_it_outlasts_a_million_queries():
    town = Map(["...", ".#.", "..."], moves=4)
    floor = town._layers[0]._tree.counters
    floor[0] = -(2**62) + 2**43
    assert [len(town.path((0, 0), (2, 2))) for _ in range(4)] == [5] * 4
    assert floor[0] == -(2**43)


def test_threads_may_share_it():
    town = Map(costs=np.random.default_rng(1).integers(1, 9, (99, 99)))
    goals = [(98, y) for y in range(0, 99, 3)]
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(town.path, [(0, 0)] * len(goals), goals))
    assert paths == [town.path((0, 0), goal) for goal in goals]


@pytest.mark.parametrize("tile", [(2, 0), (0, -1), (0.5, 0), (0, 0, 0), None])
def test_a_tile_that_is_not_on_the_map_is_refused(tile):
    town = Map([[0, 0]])
    for call in (town.block, town.clear, town.distances, lambda end: town.path((0, 0), end)):
        with pytest.raises(InputError, match=r"outside the 2x1 map|two whole numbers"):
            call(tile)
