import contextlib
import io
import json
import textwrap
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError, WrongAnswer
from solverlab.solvers.knight.formats.reading import from_text, read
from tests.solvers.knight import reference
from tests.support import DATA, cli, needs_data

TOUR = next(reference.tours(3, 4, [(0, 0)]))
GRID = np.array([[TOUR.index((row, col)) + 1 for col in range(4)] for row in range(3)])
CHESS = [f"{'abcd'[col]}{3 - row}" for row, col in TOUR]


def lines(table, between=" ", before="", after=""):
    return "".join(before + between.join(map(str, row)) + after + "\n" for row in table)


FORMS = {
    "grid": lines(GRID),
    "grid from 0": lines(GRID - 1, "\t"),
    "grid with semicolons and empty rows": ";;;\n" + lines(GRID, ";", after=";") + ";;;\n",
    "quoted grid": lines(GRID, '","', '"', '"'),
    "grid of floats": lines(GRID * 1.0, ","),
    "grid from savetxt": lines([[f"{number:.18e}" for number in row] for row in GRID]),
    "grid in full-width digits": lines(GRID).translate({48 + n: 0xFF10 + n for n in range(10)}),
    "grid under a named index": "line,0,1,2,3\n" + lines(np.c_[[0, 1, 2], GRID], ","),
    "ruled grid": "+--+--+\n" + lines(GRID, " | ", "| ", " |\n+--+--+"),
    "boxed grid": "┌──┐\n" + lines(GRID, "│", "│", "│") + "└──┘",
    "grid with a title and a remark": "Tour of 3x4:\n\n" + lines(GRID) + "found in 3 ms\n",
    "grid with chess labels": lines(np.c_[[3, 2, 1], GRID]) + "  a b c d\n",
    "grid from pandas": ",0,1,2,3\n" + lines(np.c_[[0, 1, 2], GRID], ","),
    "grid under column numbers": "0,1,2,3\n" + lines(GRID, ","),
    "printed array": str(GRID),
    "nested list": str(GRID.tolist()),
    "pairs": lines(TOUR, ","),
    "pairs from 1": lines(np.array(TOUR) + 1),
    "pairs with a heading": "Row,Col\n" + lines(TOUR, ","),
    "pairs as x and y": "x,y\n" + lines(np.array(TOUR)[:, ::-1], ","),
    "numbered pairs": "step,row,col\n" + lines(np.c_[1:13, TOUR], ","),
    "pairs with remarks": "col;row;note\n" + lines(np.fliplr(TOUR), ";", after=';"to b3; ok"'),
    "pairs with their names": "square,row,col\n" + lines(np.c_[CHESS, TOUR], ","),
    "pairs from pandas": ",row,col\n" + lines(np.c_[0:12, TOUR], ","),
    "pairs numbered last": "row,col,step\n" + lines(np.c_[TOUR, 1:13], ","),
    "numbered pairs without a heading": lines(np.c_[0:12, TOUR]),
    "pairs on one line": " ".join(f"{row},{col}" for row, col in TOUR),
    "printed list": str(TOUR),
    "arrows": " -> ".join(map(str, TOUR)),
    "json": json.dumps({"seed": 7, "tour": TOUR, "nodes": 12}, indent=2),
    "chess squares": "# from a3\n" + ", ".join(CHESS).upper(),
    "chess squares in json": json.dumps(CHESS),
    "chess moves": " ".join(f"{number}. N{name}" for number, name in enumerate(CHESS, 1)),
}


def printouts(tour):
    """What programs print for a tour of 3x4, by the reading that it should get."""
    grid = np.zeros((3, 4), int)
    for number, square in enumerate(tour, 1):
        grid[square] = number
    chess = [f"{'abcd'[col]}{3 - row}" for row, col in tour]
    indexes, steps = [row * 4 + col for row, col in tour], list(enumerate(tour, 1))
    return {
        "a numbered grid": [
            lines(grid, "][", "[", "]"),
            repr(grid.astype(np.int32)),
            repr(grid * 1.0),
            " ".join(map(str, grid.ravel())),
            "3x4 board, from 0 0\n" + lines(grid) + "12 squares in 0.25 s, 31 nodes\n",
            "3 4\n" + lines(grid),
            lines(np.c_[[3, 2, 1], grid], "|") + "-------\n 1 2 3 4\n",
            "  0 1 2 3\n" + lines(np.c_[[0, 1, 2], grid, [0, 1, 2]]),
            "".join(f"row {n}: {row}\n\n" for n, row in enumerate(grid.tolist())),
            lines(grid, "\x1b[0m \x1b[1;32m"),
            "Before:\n" + lines(grid * 0) + "After:\n" + lines(grid),
        ],
        "row,column pairs": [
            "".join(f"Move {n}: {square}\n" for n, square in steps),
            "".join(f"Move #{n}: {square}\n" for n, square in steps),
            "".join(f"{n}. knight to row {row}, column {col}\n" for n, (row, col) in steps),
            "".join(f"step {n} at {square} with {n % 3} ways on\n" for n, square in steps),
            " ".join(f"{n}:{square}" for n, square in steps),
            str([(np.int64(row), np.int64(col)) for row, col in tour]),
            "Tour from (0, 0):\n" + textwrap.fill(" ".join(f"{r},{c}" for r, c in tour), 20),
            json.dumps([{"row": row, "col": col} for row, col in tour], indent=1),
            " ".join(f"Point(r={row}, c={col})" for row, col in tour),
        ],
        "row,column moves": ["".join(f"{a} -> {b}\n" for a, b in pairwise(tour))],
        "chess squares": [
            "".join(f"{a} -> {b}\n" for a, b in pairwise(chess)),
            " ".join(a + b for a, b in pairwise(chess)),
            " ".join(f"{n}. N{a}-{b}" for n, (a, b) in enumerate(pairwise(chess), 1)),
            textwrap.fill("Path: " + " ".join(chess), 18),
            "Tour from a3 on 3x4\n" + "-".join(chess),
        ],
        "square indexes": [
            str(indexes),
            "\n".join(map(str, indexes)),
            "-".join(str(index + 1) for index in indexes),
            "".join(f"{a} => {b}\n" for a, b in pairwise(indexes)),
        ],
        "moves as offsets": [
            lines(np.diff(tour, axis=0)),
            lines([tour[0], *np.diff(tour, axis=0)]),
        ],
    }


SPOILT = [*TOUR[:9], TOUR[10], TOUR[9], TOUR[11]]
PRINTOUTS = [
    pytest.param(reading, text, spoilt, id=f"{reading} {number}")
    for reading, texts in printouts(TOUR).items()
    for number, (text, spoilt) in enumerate(zip(texts, printouts(SPOILT)[reading], strict=True))
]


@pytest.mark.parametrize(("reading", "text", "spoilt"), PRINTOUTS)
@pytest.mark.parametrize("board", [None, (3, 4)])
def test_printouts(reading, text, spoilt, board):
    claim = from_text(text, board)
    assert (claim[:3], claim.more) == ((TOUR, 3, 4), ())
    assert claim.reading.startswith(reading)
    with pytest.raises(WrongAnswer, match=f"illegal jump.*read as {reading}"):
        from_text(spoilt, board)


def test_pairs_are_x_and_y_where_only_that_fits_the_board():
    claim = from_text(lines(np.fliplr(TOUR)), (3, 4))
    assert (claim.tour, claim.reading) == (TOUR, "x,y pairs")


def test_moves_must_join_up():
    moves = [f"{a}-{b}" for a, b in pairwise(CHESS)]
    with pytest.raises(WrongAnswer, match="move 5 does not start"):
        from_text(" ".join([*moves[:4], f"a1-{CHESS[5]}", *moves[5:]]))


@pytest.mark.parametrize("shown", [lambda tour: printouts(tour)["a numbered grid"][0], str])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n-----\n", "\nSolution 2:\n"])
def test_every_tour_of_a_file_is_checked(shown, between):
    assert from_text(shown(TOUR) + between + shown(TOUR[::-1])).more[0].tour == TOUR[::-1]
    for which, tours in (
        ("1", (SPOILT, TOUR)),
        ("2", (TOUR, SPOILT)),
        ("2", (TOUR, TOUR[::2] + TOUR[1::2])),
    ):
        with pytest.raises(WrongAnswer, match=f"tour {which} of 2"):
            from_text(between.join(map(shown, tours)))


@needs_data
@pytest.mark.parametrize("path", sorted((DATA / "typed/tours").glob("*")), ids=lambda p: p.stem)
def test_typed_tours(path):
    verdict = cli("tour", "--verify", path, "--json").json
    assert (verdict["valid"], verdict["board"]) == (True, "3x4" if path.stem == "wrap" else "5x5")
    assert verdict["tours"] == 1 + (path.stem == "two_tours")
    assert f"read as {verdict['reading']}" in cli("tour", "--verify", path).out


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("board", [None, (3, 4)])
def test_forms(form, board):
    assert from_text(FORMS[form], board)[:3] == (TOUR, 3, 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (path := tmp_path / "tour.txt").write_text("Café\n" + lines(GRID), encoding, newline="\r\n")
    assert read(path).tour == TOUR


@pytest.mark.parametrize(
    "array", [GRID, GRID * 1.0, np.array(TOUR, np.uint8), np.asfortranarray(GRID)]
)
def test_arrays(tmp_path, array):
    np.save(tmp_path / "tour.npy", array)
    assert read(tmp_path / "tour.npy").tour == TOUR


def test_a_closed_tour_may_repeat_its_start():
    tour = next(reference.tours(3, 10, [(0, 0)], closed=True))
    assert from_text(str([*tour, tour[0]])).tour == tour


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        (lines(np.where(GRID == 7, 5, GRID)), WrongAnswer, "5 is repeated.*7 is missing"),
        (lines(np.where(GRID == 7, -1, GRID)), WrongAnswer, "7 is missing"),
        (lines(np.where(GRID == 12, 13, GRID)), WrongAnswer, "12 is missing"),
        (lines(np.where(GRID == 2, 99, GRID) - 1), WrongAnswer, "1 is missing"),
        ("1 4 7\n2 5\n3 6 9", InputError, "row 2 of the tour has 2 numbers"),
        ("1 4 7\n2 five 8\n3 6 9", InputError, "'five'"),
        ("row,col\nNaN,0\n1,2\n2,0", InputError, "'nan'"),
        ("#DIV/0!,4,7\n2,5,8\n3,6,9", InputError, "'#div/0!'"),
        ("1,4,7\n2,5,8\nn/a,6,9", InputError, "'n/a'"),
        ("row,col\nNaN,0\n" + lines(TOUR[1:], ","), InputError, "'nan'"),
        ("1.5e+00 4\n2 5", InputError, "'1.5'"),
        ("row,col\n0,\n1,\n2,", InputError, "a row and a column"),
        ("0 0\n999999999 999999999", InputError, "past the limit"),
        ("0 0\n1 99999999999999999999", InputError, "up to 9 digits"),
        ("", InputError, "no tour"),
    ],
)
def test_faults(text, error, words):
    with pytest.raises(error, match=words):
        from_text(text)


pieces = st.sampled_from(
    [*"0123 \n,;[]().-:#ax{}é٣\0", "12", "b3", "row,col\n", '"tour": [', "\n1 2"]
) | st.sampled_from(["x,y,note\n", "1,2,", "1e+01", '"', "²", "n/a,1\n"])


@settings(max_examples=1000)
@given(st.text() | st.lists(pieces).map("".join), st.sampled_from([None, (3, 4), (1, 1)]))
def test_any_text_gives_squares_or_our_own_error(text, board):
    with contextlib.suppress(InputError, WrongAnswer):
        assert len(from_text(text, board).tour) > 0


def test_an_outsize_number_is_no_index_of_a_vast_board(tmp_path):
    np.save(tmp_path / "tour.npy", np.where(GRID == 7, 2**62, GRID))
    with pytest.raises(WrongAnswer, match="7 is missing"):
        read(tmp_path / "tour.npy")


@given(st.integers(0, 223), st.binary(max_size=3), st.booleans())
def test_any_damage_to_an_array_file(tmp_path, place, damage, cut):
    np.save(whole := io.BytesIO(), GRID)
    data = whole.getvalue()
    (path := tmp_path / "tour.npy").write_bytes(
        data[:place] + damage + (b"" if cut else data[place + len(damage) :])
    )
    with contextlib.suppress(InputError, WrongAnswer):
        assert len(read(path).tour) > 0


@pytest.mark.parametrize(
    "text",
    [
        f"tour = {TOUR}  # from a3",
        str({"start": (0, 0), "solution": TOUR, "closed": False}),
        json.dumps({"board": [3, 4], "moves": 11, "Path": CHESS}),
        json.dumps({"result": {"seconds": 0.5, "grid": GRID.tolist()}}, indent=1),
        json.dumps([{"x": col, "step": n, "y": row} for n, (row, col) in enumerate(TOUR)]),
        json.dumps([{"from": a, "to": b} for a, b in pairwise(TOUR)]),
        json.dumps(list(pairwise(TOUR))),
        str(dict(enumerate(TOUR))),
        "2026-01-02 10:20:30\n3 4\n0 0\n" + lines(GRID, "][", "[", "]") + "12 4711\n",
        lines(GRID) + "\n" + " ".join(CHESS),
    ],
)
def test_one_tour_among_other_facts(text):
    claim = from_text(text)
    assert (claim[:3], claim.more) == ((TOUR, 3, 4), ())


@pytest.mark.parametrize(
    "text",
    [
        lines(GRID) + "13 15 14\n",
        "13 15 14 17 16\n" + lines(GRID),
        lines(TOUR, ",") + "\nand then\n\n7,7\n",
        lines(GRID) + f"Another: {SPOILT}\n",
        " ".join(CHESS) + "\n\n" + printouts(SPOILT)["a numbered grid"][0],
        json.dumps({"tour": TOUR, "path": SPOILT}),
        json.dumps([TOUR, SPOILT]),
        json.dumps([TOUR, TOUR[:3]]),
    ],
)
def test_a_good_tour_does_not_hide_what_else_the_file_holds(text):
    with pytest.raises(WrongAnswer):
        from_text(text)
