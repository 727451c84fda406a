"""Maps and scenarios as people have them."""

import io
import json

import numpy as np
import pytest

from solverlab import InputError, Pathfind
from solverlab.solvers.maps.formats.reading import map_from_text

ROWS = [[0, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]
MAP = "type octile\nheight 3\nwidth 4\nmap\n.@G.\nSTO.\n....\n"


def saved(**options):
    file = io.StringIO()
    np.savetxt(file, ROWS, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        MAP.replace("height 3\nwidth 4", "Width  4\nHeight 3").replace("\n", " \r\n"),
        "0100\n0110\n0000",
        "\n  0 1 0 0 \n  0 1 1 0\n  0 0 0 0\n\n",
        "3 4\n0 1 0 0\n0 1 1 0\n0 0 0 0",
        "4x3\n.#..\n.##.\n....",
        "# My map\n0100\n0110\n0000\n1 is a wall",
        "```\n.#..\n.##.\n....\n```",
        "0100\n\n0110\n\n0000\n",
        ". # . .\n. # # .\n. . . .\n",
        "    .#..\n    .##.\n    ....\n",
        " #  \n ## \n    \n",
        " █  \n ██ \n    \n",
        ".x..\n.xx.\n....",
        ",#,,\n,#,#,\n,,,\n",
        str(ROWS),
        json.dumps({"name": "town", "start": [0, 0], "grid": ROWS}, indent=1),
        '{"grid": [[0,1,0,0],\n [0,1,1,0],\n [0,0,0,0]]}',
        json.dumps({"level": {"cells": [".#..", ".##.", "...."]}}),
        json.dumps(np.array(ROWS, bool).tolist()),
        f"My town\n{ROWS}",
        f"town = {np.array(ROWS)}",
        "\n".join(map(str, ROWS)),
        '"0",1,0,0\n0,"1",1,0\n0,0,0,0',
        str(np.array([list(row) for row in (".#..", ".##.", "....")])),
        MAP.replace("G", "E"),
        f"maze = {ROWS}",
        "grid = [\n  [0, 1, 0, 0],\n  [0, 1, 1, 0],\n  [0, 0, 0, 0],\n]\n",
        "int grid[3][4] = {{0,1,0,0},\n {0,1,1,0},\n {0,0,0,0}};",
        'maze = [\n    " #  ",\n    " ## ",\n    "    ",\n]',
        str([".#..", ".##.", "...."]),
        str([list(row) for row in (" #  ", " ## ", "    ")]),
        str(np.array(ROWS)),
        str(np.array(ROWS, float)),
        repr(np.array(ROWS, np.uint8)),
        saved(),
        saved(fmt="%.0E", delimiter=","),
        *(saved(fmt="%d", delimiter=mark) for mark in (",", ";", "\t", ", ")),
    ],
)
def test_one_map_in_many_spellings(text):
    assert map_from_text(text).sheet.walls.astype(int).tolist() == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "####\nS #\n#  E\n",
        "####\nA # \n#  B",
        "####  \ns.#.\n#..g",
        "1 1 1 1\nS 0 1 0\n1 0 0 E",
        "# # # #\nS   #\n#     E",
        "#\t#\t#\t#\nS\t\t#\t\n#\t\t\tE",
    ],
)
def test_marks_give_the_ends(text):
    read = map_from_text(text)
    assert read.sheet.walls.astype(int).tolist() == [[1, 1, 1, 1], [0, 0, 1, 0], [1, 0, 0, 0]]
    assert (read.start, read.goal) == ((0, 1), (3, 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no grid"),
        ("0 1 0\n0 1\n0 0 0", "line 2 has 2 tiles"),
        ("0 1 0\n0 2 0", "line 2: '2' is not a tile"),
        ("0 10 0\n0 0 10", "line 1"),
        ("0 0.5\n0 0", "line 1"),
        ("0,1,0\n0,,0", "line 2"),
        ("S,NaN,1,0\n0,0,0,E", "line 1: 'N'"),
        ("#.....#\n##exit###", "line 2: 'I'"),
        ("##.\n#X.", "could be the walls"),
        ("S.\n.S", "marked twice"),
        ("01\n01\n\n10\n10", "line 3 is empty"),
        ("top row here: 0 0 0\n0 1 0\n0 1 0", "line 1.* could be a row of a 3x3 grid, or a remark"),
        ("...\n.#.\n#.. the last row", "line 3.* could be a row"),
        ("XX?XX\nX...X\nXXXXX", "line 1.* could be a row"),
        ("10\n" + "00\n" * 10, "a row of a 2x11 grid, or the size beside one of 2x10"),
        ('{"a": [[0, 1]], "b": [[1, 0]]}', "under 'a' or 'b'"),
        ('{"width": 2, "data": [0, 1, 0, 0]}', "equally long rows"),
        ("[[0, 1],\n[0, 0],\n", "never closed"),
        ('[["S", "."], [".", "wall"]]', "row 2: 'WALL' is not a tile"),
        ("+--+\n|  |\n+--+", "inspect"),
        (MAP.replace("height 3", "height 4"), "3 rows"),
        (MAP.replace("....", "..."), "line 7 has 3 tiles"),
        (MAP.replace("....", "..?."), "line 7"),
        (MAP.replace("width 4", "width 999999"), "past the limit"),
    ],
)
def test_a_doubtful_map_gets_a_message(text, cause):
    with pytest.raises(InputError, match=cause):
        map_from_text(text)


@pytest.mark.parametrize(
    ("map_path", "named"),
    [
        ("scen/my town.map", "maps/stale/my town.map"),
        ("maps/town.map", "maps/town.map"),
        ("scen/town.map", "C:\\old\\town.map"),
        ("scen/a.map", "renamed.map"),
    ],
)
def test_a_scenario_finds_its_map(tmp_path, map_path, named):
    for folder in ("maps", "scen"):
        (tmp_path / folder).mkdir()
    (tmp_path / map_path).write_text(MAP, "utf-16")
    scenario = tmp_path / "scen" / "a.map.scen"
    scenario.write_text(f"version 1.0\r\n0\t{named}\t4\t3\t0\t0\t2\t0\t8\r\n\r\n", "utf-8-sig")
    assert Pathfind(file=scenario).queries == (((0, 0), (2, 0)),)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "no queries"),
        ("0 b.map 4 3 0 0 2 0 8", "'b.map' is missing"),
        ("0 a.map 8 6 0 0 2 0 8", "for a 8x6 map"),
        ("0 a.map 4 3 0 0 2 0", "line 2 is not a query"),
        ("0 a.map 4 3 0 0 4 0 8", "goal 4,0 is outside"),
        ("0 a.map 4 3 0 0 2 0 8\n0 b.map 4 3 0 0 2 0 8", "'b.map' is missing"),
    ],
)
def test_a_bad_scenario_gets_a_message(tmp_path, lines, cause):
    (tmp_path / "a.map").write_text(MAP)
    (tmp_path / "queries.scen").write_text(f"version 1\n{lines}\n")
    with pytest.raises(InputError, match=cause):
        Pathfind(file=tmp_path / "queries.scen")
