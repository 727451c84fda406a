import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.literals import literal, under_key

GRID = [[0, 1], [-1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(GRID, indent=1),
        "((0, 1), (-1, 0))",
        "# a map\n\n  grid = [[0, 1],  # the top\n [-1, 0],]\n",
        "grid: list[list[int]] = [[False, True], [-1, false]]",
        "// a map\nint grid[2][2] = {{0, 1}, {-1, 0}};",
        "np.array([[0., 1.],\n  [-1., 0.]], dtype=float32)",
        "[(np.int64(0), np.int64(1)), (-1, 0)]",
        "[0, 1],\n[-1, 0]",
        "[0, 1]\n[-1, 0]",
    ],
)
def test_a_value_in_many_spellings(text):
    assert literal(text) == GRID


@pytest.mark.parametrize(
    "text",
    ["", "0,1", "(1)", "[0][1]", "[[0 1]]", "[x]", "[...]", "[0]\nand", "exit([1])", "[" * 9999],
    ids=lambda text: text[:12],
)
def test_other_text_is_none(text):
    assert literal(text) is None


@given(st.text("[](){}'\",:=#-01. \n\\\0ax"))
def test_any_text_is_a_value_or_none(text):
    assert isinstance(literal(text), list | dict | None)


def test_a_value_under_a_key():
    assert under_key({"start": [0, 0], "level": {"name": "a", "tiles": GRID}}, "grid") == GRID
    assert under_key({"Grid": GRID, "path": GRID[::-1]}, "grid", ["grid"]) == GRID
    with pytest.raises(InputError, match="could be under 'a' or 'b'"):
        under_key({"a": GRID, "b": GRID}, "grid")
    with pytest.raises(InputError, match="no key holds a grid"):
        under_key({"start": [0, 0]}, "grid")
