"""The `pathfind` command."""

import json
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.support import DATA, cli, needs_data


@pytest.fixture
def town(tmp_path):
    (tmp_path / "town.txt").write_text("S.#..\n..#.#\n...#E\n.....\n")
    return tmp_path / "town.txt"


def test_it_draws_the_path_between_the_marks(town):
    ran = cli("pathfind", town, "--moves", 4, "--goal", "0,3")
    assert ran.status == 0
    assert [line[0] for line in ran.out.splitlines()[:4]] == ["S", "•", "•", "E"]
    assert "3 moves, length 3 from 0,0 to 0,3" in ran.out


def test_json_has_the_lengths_and_a_single_path(town):
    found = cli("pathfind", town, "--json").json
    assert found["lengths"] == [pytest.approx(4 + 2 * 2**0.5)]
    assert (found["path"][0], found["path"][-1], found["solver"]) == ([0, 0], [4, 2], "jps")
    ran = cli("pathfind", town, "--goal", "4,0", "--json")
    assert (ran.status, ran.json["status"], ran.json["lengths"]) == (0, "impossible", [None])


def test_a_scenario_keeps_its_order_and_its_gaps(town):
    lines = [f"0 town.txt 5 4 0 0 {goal} 0" for goal in ("0 3", "4 0", "1 0", "0 0", "0 2")]
    scenario = town.with_name("town.scen")
    scenario.write_text("\n".join(["version 1", *lines]))
    assert cli("pathfind", scenario, "--json").json["lengths"] == [3, None, 1, 0, 2]
    assert cli("pathfind", scenario, "--queries", 3, "--json").json["lengths"] == [3, 1, 2]
    assert "5 queries · 1 with no path" in cli("pathfind", scenario).out


def test_it_writes_pictures_and_paths(town):
    for suffix in (".png", ".svg", ".json"):
        assert cli("pathfind", town, "--goal", "0,3", "--out", town.with_suffix(suffix)).status == 0
    assert Image.open(town.with_suffix(".png")).size == (120, 96)
    assert (
        ElementTree.parse(town.with_suffix(".svg")).find("{*}polyline").get("points") == "0,0 0,3"
    )
    assert json.loads(town.with_suffix(".json").read_text())["paths"] == [[[0, 0], [0, 3]]]


def test_costs_come_from_a_file_and_are_drawn(town):
    costs = town.with_name("costs.csv")
    costs.write_text("1,1,1,1,1\n9,1,1,1,1\n9,1,1,1,1\n1,1,1,1,1\n")
    flags = "--costs", costs, "--moves", 4, "--goal", "0,3"
    ran = cli("pathfind", town, *flags)
    assert "5 moves, cost 5 from 0,0 to 0,3" in ran.out
    assert ran.out.splitlines()[1].startswith("@@•")
    assert (
        cli("pathfind", town, *flags, "--solver", "jps", "--json").json["status"] == "unsupported"
    )
    assert cli("pathfind", town, *flags, "--out", town.with_suffix(".png")).status == 0
    picture = Image.open(town.with_suffix(".png")).convert("L")
    assert picture.getpixel((2, 26)) < picture.getpixel((98, 2)) - 50


def test_bad_input_gets_one_line(town):
    assert cli("pathfind", town, "--start", "2,0").refused("2,0 is a wall")
    assert cli("pathfind", town, "--start", "-1,0").refused("outside")
    assert cli("pathfind", town, "--moves", 6).refused("4 or 8")
    assert cli("pathfind", town, "--out", "a.gif").refused(".png")
    assert cli("pathfind", town.with_name("none.map")).refused("cannot read")


@needs_data
def test_the_typed_samples():
    mazes = DATA / "typed" / "mazes"
    assert cli("pathfind", mazes / "hash_tiles.txt", "--json").json["lengths"] == [8]
    ends = "--start", "0,0", "--goal", "2,0"
    assert cli("pathfind", mazes / "zero_one_grid.txt", *ends, "--json").json["lengths"] == [None]
