import copy
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from solverlab.solvers.errors import InputError
from solverlab.solvers.maze import pattern, survey
from solverlab.solvers.maze.maze import Maze, planes_of
from tests.solvers.maze import reference


def test_it_starts_closed_and_opens_a_wall_from_both_sides():
    maze = Maze(3, 2)
    assert maze.rows() == [[15, 15, 15], [15, 15, 15]]
    maze.open_wall((1, 1), Maze.N)
    maze.open_wall((1, 1), "w")
    assert maze.rows() == [[15, 11, 15], [13, 6, 15]]
    assert maze.passages((1, 1)) == [(1, 0), (0, 1)]
    assert maze.closed_sides((1, 1)) == [Maze.E, Maze.S]
    assert maze.is_open((1, 0), "S")
    assert (maze.neighbour((1, 1), "E"), maze.neighbour((1, 1), "S")) == ((2, 1), None)
    maze.close_wall((0, 1), Maze.E)
    maze.close_wall((0, 1), Maze.W)
    assert maze.rows() == [[15, 11, 15], [15, 14, 15]]


def test_membership():
    maze = Maze(3, 2)
    assert list(maze.cells()) == [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)]
    assert all(cell in maze for cell in maze.cells())
    assert not any(cell in maze for cell in [(3, 0), (0, 2), (-1, 0), (0.5, 0), "ab", None, (1,)])


def test_no_call_opens_the_border_or_the_42():
    maze = Maze(9, 7, pattern=True)
    for cell, side in product(maze.cells(), "NESW"):
        other = maze.neighbour(cell, side)
        if other is None or {cell, other} & maze.pattern:
            with pytest.raises(InputError, match=r"border|42"):
                maze.open_wall(cell, side)
        else:
            maze.open_wall(cell, side)
    drawn = ["".join("#" if walls == 15 else "." for walls in row[1:8]) for row in maze.rows()[1:6]]
    assert drawn == ["#...###", "#.....#", "###.###", "..#.#..", "..#.###"]
    reference.assert_connected_around(maze)


@pytest.mark.parametrize(
    ("cell", "side"), [((-1, 0), 2), ((3, 0), 8), ((0, 0), 6), ((0, 0), 0), ((0, 0), "up")]
)
def test_a_stray_cell_or_side_is_refused(cell, side):
    with pytest.raises(InputError):
        Maze(3).open_wall(cell, side)


def test_a_cell_is_any_ordered_pair_and_comes_back_as_plain_numbers():
    maze = Maze.from_rows([[13, 7]])
    assert repr(maze.passages(np.array([0, 0]))) == "[(1, 0)]"
    with pytest.raises(InputError, match="not a cell"):
        maze.walls({0, 1})


def test_copies_are_independent():
    maze = Maze(2)
    maze.rows()[0][0] = 0
    for other in (
        maze.copy(),
        copy.copy(maze),
        copy.deepcopy(maze),
        pickle.loads(pickle.dumps(maze)),
    ):
        assert other == maze
        other.open_wall((0, 0), "E")
        assert other != maze
    with pytest.raises(AttributeError):
        maze.width = 5


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[13, 15]], "0,0 and 1,0 disagree"),
        ([[15], [14]], "0,0 and 0,1 disagree"),
        ([[15, 13]], "border is open on the east side of cell 1,0"),
        ([[15, 16]], "0 to 15"),
        ([[15, 15], [15]], "equally long"),
        ([[15.0]], "whole numbers"),
        ([], "rows"),
    ],
)
def test_rows_that_break_a_rule_are_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        Maze.from_rows(rows)


@pytest.mark.parametrize("asked", [False, True, "1,2"])
def test_one_mazes_pattern_can_be_given_to_the_next(asked):
    maze = Maze(12, 9, asked)
    assert Maze.from_rows(maze.rows(), maze.pattern) == maze
    with pytest.raises(InputError, match="not those"):
        Maze(12, 9, maze.pattern | {(11, 8)})


def test_rows_that_open_the_42_are_refused():
    maze = Maze(9, 7)
    maze.open_wall((1, 1), "N")
    with pytest.raises(InputError, match="1,1"):
        Maze.from_rows(maze.rows(), pattern=True)


@given(reference.any_mazes())
def test_whole_board_answers_match_plain_python(maze):
    rows = maze.rows()
    graph = reference.graph_of(rows)
    assert rows == [[maze.walls((x, y)) for x in range(maze.width)] for y in range(maze.height)]
    assert Maze.from_rows(rows) == Maze.from_rows(np.array(rows)) == maze
    assert maze.dead_ends() == reference.dead_ends(graph)
    assert maze.has_open_3x3() == reference.has_open_3x3(graph)
    assert maze.loop_count() == reference.loops(graph)
    kinds = survey.texture(*planes_of(maze))
    assert kinds["straight"] == sum(walls in (5, 10) for row in rows for walls in row)
    assert kinds["junction"] == sum(len(others) > 2 for others in graph.values())
    assert sum(kinds.values()) == sum(map(bool, graph.values()))


@given(reference.any_mazes())
def test_the_cell_named_for_a_loop_is_on_one(maze):
    count, cell = survey.loops(*planes_of(maze))
    if count:
        maze.close_wall(cell, "N")
        assert maze.loop_count() == count - 1


@pytest.mark.parametrize("size", [(10**9, 10**9), (99999999999, 1), (20000, 20000), (0, 5)])
def test_sizes_past_the_limits_are_refused(size):
    with pytest.raises(InputError):
        Maze(*size)


@pytest.mark.parametrize("size", [(9, 7), (10, 8), (13, 9)])
def test_the_42_moves_to_the_nearest_place_that_leaves_one_region(size):
    cells = set(product(*map(range, size)))

    def leaves_one_region(place):
        free = cells - pattern.cells_at(place)
        graph = {cell: free.intersection(reference.around(cell)) for cell in free}
        return len(reference.distances(graph, min(free))) == len(free)

    def distance(place):
        return sum((a - b) ** 2 for a, b in zip(place, pattern.middle(*size), strict=True))

    places = list(filter(leaves_one_region, product(range(size[0] - 6), range(size[1] - 4))))
    for ends in product(pattern.cells_at(pattern.middle(*size)), cells):
        allowed = [place for place in places if pattern.cells_at(place).isdisjoint(ends)]
        chosen = pattern.nearest_place(*size, ends)
        assert chosen in (allowed or [None])
        assert not allowed or distance(chosen) == min(map(distance, allowed))


@pytest.mark.parametrize("size", [(10, 8), (10, 9), (11, 8), (12, 10)])
def test_a_moved_42_leaves_a_corridor_in_the_very_centre_of_a_pacman_board(size):
    centre, cells = (size[0] // 2, size[1] // 2), set(product(*map(range, size)))
    for ends in product(pattern.cells_at(pattern.middle(*size)), cells):
        free = cells - pattern.cells_at(pattern.nearest_place(*size, ends, pacman=True))
        assert centre in free
        assert len(free.intersection(reference.around(centre))) > 1
