import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.solvers.knight import reference
from tests.support import cli


def test_tour_as_json():
    ran = cli("tour", "6x8", "--start", "a1", "--closed", "--json")
    tour = [tuple(square) for square in ran.json["tour"]]
    assert (ran.status, ran.json["solver"], tour[0]) == (0, "construct", (5, 0))
    assert reference.is_tour(tour, 6, 8, closed=True)


def test_the_printed_board_is_a_tour(tmp_path):
    (path := tmp_path / "screen.txt").write_text(cli("tour", "5x7").out, "utf-8")
    assert "an open tour of the 5x7 board from 0,0" in cli("tour", "--verify", path).out


def test_a_large_board_is_not_printed():
    assert len(cli("tour", "300x300").out.splitlines()) == 2


def test_impossible_is_an_answer_with_a_reason():
    ran = cli("tour", "7x7", "--start", "0,1", "--json")
    assert (ran.status, ran.json["status"], ran.json["tour"]) == (0, "impossible", None)
    assert "25 light squares" in ran.json["message"]


def test_giving_up_is_no_answer_and_writes_no_file(tmp_path):
    ran = cli(
        "tour", "8x8", "--start", "2,4", "--solver", "warnsdorff", "--out", tmp_path / "t.csv"
    )
    assert (ran.status, list(tmp_path.iterdir())) == (1, [])
    assert "gave-up" in ran.out


def test_continuing():
    assert cli("tour", "--played", "a1 b3 c5", "--json").json["tour"][:3] == [
        [7, 0],
        [5, 1],
        [3, 2],
    ]
    assert "impossible" in cli("tour", "--closed", "--played", "b3 d4 c2 e1").out


@pytest.mark.parametrize("board", ["1x1", "6x5", "300x301"])
@pytest.mark.parametrize("suffix", [".csv", ".json", ".npy"])
def test_files_hold_the_tour(tmp_path, board, suffix):
    path = tmp_path / f"tour{suffix}"
    assert "tour" not in cli("tour", board, "--out", path, "--json").json
    load = {
        ".csv": lambda: np.loadtxt(path, int, delimiter=",", skiprows=1, ndmin=2).tolist(),
        ".json": lambda: json.loads(path.read_text())["tour"],
        ".npy": lambda: np.load(path).tolist(),
    }[suffix]
    assert load() == cli("tour", board, "--json").json["tour"]
    verdict = cli("tour", "--verify", path, "--json").json
    assert (verdict["valid"], verdict["board"]) == (True, board)


@pytest.mark.parametrize(
    ("board", "pixels"), [("1x1", (48, 48)), ("5x6", (288, 240)), ("30x40", (960, 720))]
)
def test_pictures(tmp_path, board, pixels):
    for name in ("tour.svg", "tour.PNG"):
        assert cli("tour", board, "--out", tmp_path / name).status == 0
    root = ElementTree.parse(tmp_path / "tour.svg").getroot()
    with Image.open(tmp_path / "tour.PNG") as image:
        assert image.size == (int(root.get("width")), int(root.get("height"))) == pixels


@pytest.mark.parametrize(
    ("grid", "flags", "fault"),
    [
        ("1 4 7 10\n12 9 2 5\n3 6 11 8", [], ""),
        ("0 3 6 9\n11 8 1 4\n2 10 5 7", [], "illegal jump from number 4 at 1,3 to number 5 at 2,2"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 11", [], "the number 11 is repeated"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 8", ["--closed"], "not closed"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 8", ["--start", "a1"], "instead of 2,0"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 8", ["4x3"], "the grid is 3x4"),
        ("0,0\n1,2\n2,0", ["3x4"], "the square 0,1 is missing"),
    ],
)
def test_verify(tmp_path, grid, flags, fault):
    (path := tmp_path / "tour.txt").write_text(grid)
    ran = cli("tour", *flags, "--verify", path)
    assert ran.status == bool(fault)
    assert (fault or "valid") in ran.out


def test_count():
    assert "1,728 open tours" in cli("count", "5x5").out
    assert cli("count", "5x5", "--start", "a1", "--threads", "2", "--json").json["count"] == 304
    ran = cli("count", "5x20", "--closed", "--json")
    assert (ran.json["count"], ran.json["solver"]) == (53_034_853_662_012_222_798, "frontier")
    ran = cli("count", "12x12", "--json")
    assert (ran.status, ran.json["status"], ran.json["count"]) == (1, "unsupported", None)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tour 0x5", "no squares"),
        ("tour -3x5", "no squares"),
        ("tour 1000000000x1000000000", "past the limit"),
        ("tour 8x8 --start 8,0", "off the 8x8 board"),
        ("tour 8x8 --start -1,0", "off the 8x8 board"),
        ("tour 8x8 --start i1", "a1 to h8"),
        ("tour 8x8 --solver warnsdorf", "did you mean 'warnsdorff'"),
        ("tour 8x8 --played a1,a2", "no knight's move"),
        ("tour 8x8 --played a1,b3,a1", "twice"),
        ("tour 8x8 --played a1,b3 --start h8", "begin at"),
        ("tour 13x13 --played a1,b3", "at most 144"),
        ("tour 8x8 --out tour.gif", ".png"),
        ("tour 8x8 --out no/such/tour.csv", "no folder"),
        ("tour 5000x5000 --out tour.svg", "a picture is limited"),
        ("tour --verify no-such-file.csv", "cannot read"),
        ("tour --verify no-such-file.npy", "cannot read"),
        ("count 5x5 --threads 0", "threads"),
        ("count five", "rows x columns"),
    ],
)
def test_bad_input(line, words):
    assert cli(*line.split()).refused(words)
