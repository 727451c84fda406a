import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.core import planes

WIDTHS = st.sampled_from([1, 2, 7, 63, 64, 65, 128, 130])


@st.composite
def grids(draw):
    shape = draw(st.integers(1, 5)), draw(WIDTHS)
    return np.random.default_rng(draw(st.integers(0, 999))).integers(0, 2, shape, np.uint8)


@given(grids())
def test_a_plane_holds_its_grid(grid):
    plane, cells = planes.from_grid(grid), [(x, y) for y, x in np.argwhere(grid).tolist()]
    assert np.array_equal(planes.to_grid(plane, grid.shape[1]), grid)
    assert list(planes.cells_of(plane)) == cells
    assert planes.count_cells(plane) == len(cells)


@given(grids(), st.integers(-2, 2), st.integers(-2, 2))
def test_beside_reads_across_words_and_sees_nothing_past_an_edge(grid, dx, dy):
    height, width = grid.shape
    expected = np.pad(grid, 2)[2 + dy :, 2 + dx :][:height, :width]
    moved = planes.beside(planes.from_grid(grid), dx, dy) & planes.full_row(width)
    assert np.array_equal(moved, planes.from_grid(expected))


def test_single_cells_on_both_sides_of_bit_63():
    plane, cells = planes.new_plane(130, 2), [(0, 0), (63, 0), (64, 1), (129, 1)]
    for cell in cells:
        planes.set_cell(plane, 3, *cell)
    assert list(planes.cells_of(plane)) == cells
    assert [(x, y) for y in (0, 1) for x in range(130) if planes.get_cell(plane, 3, x, y)] == cells
