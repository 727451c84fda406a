"""Mazes as people have them."""

from pathlib import Path

import numpy as np
import pytest

from solverlab import Carve, solve
from solverlab.solvers.maze.formats.reading import parse_maze
from tests.solverlab.test_maze_commands import broken, config
from tests.support import DATA, cli, needs_data

TYPED = DATA / "typed/mazes"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="m.txt"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def drawn(rows, post, width):
    lines = []
    for row in rows:
        lines.append("".join(post + " -"[walls & 1] * width for walls in row) + post)
        lines.append("".join(" |"[walls >> 3] + " " * width for walls in row) + "|")
    return "\n".join([*lines, (post + "-" * width) * len(rows[0]) + post])


def numbered(rows, between=" "):
    return "".join(
        between.join(map(str, (x, y, *(walls >> side & 1 for side in range(4))))) + "\r\n"
        for y, row in enumerate(rows[::-1])
        for x, walls in enumerate(row)
    )


def binary(rows, marks=0):
    return (np.array(rows, np.uint8)[::-1].T | marks).tobytes()


@pytest.mark.parametrize(
    ("write", "is_contest"),
    [
        (binary, True),
        (lambda rows: binary(rows, 0x10), True),
        (lambda rows: binary(rows, 0xF0), True),
        (numbered, True),
        (lambda rows: numbered(rows, ", "), True),
        (lambda rows: drawn(rows, "o", 3), True),
        (lambda rows: drawn(rows, ".", 3), True),
        (lambda rows: drawn(rows, "+", 2), False),
        (lambda rows: drawn(rows, "+", 1), False),
    ],
)
@pytest.mark.parametrize("side", [16, 32])
def test_every_format_gives_the_same_maze(write, is_contest, side):
    maze = solve(Carve(side), seed=side).answer
    read = parse_maze(write(maze.rows()))
    assert read.maze() == maze
    assert (read.entry, len(read.goals)) == (((0, side - 1), 4) if is_contest else (None, 0))


def test_a_num_file_must_have_each_cell_once():
    lines = numbered(solve(Carve(3), seed=1).answer.rows()).splitlines(keepends=True)
    assert cli("inspect", saved("".join(lines[1:]))).refused("no line for the cell 0 0")
    assert cli("inspect", saved("".join(lines * 2))).refused("more than one line")


@pytest.mark.parametrize(
    "text",
    [
        "010\n010\n",
        "[[0, 1],\n [1, 0]]",
        "S,0,1\n1,0,E\n",
        "0 1 0 0 1 1\n0 1 0 0 0 0\n",
        "#####\n#S.E#\n#####\n",
        "###\nE  \n###\n",
        "..#\n...\n",
        "type octile\nheight 1\nwidth 2\nmap\n..\n",
    ],
)
@pytest.mark.parametrize("command", ["route", "inspect"])
def test_tiles_are_sent_to_pathfind(command, text):
    assert cli(command, saved(text)).refused("pathfind")


def test_of_several_exits_the_nearest_counts():
    ends = saved("D53\nD56\n"), "--entry", "0,0", "--exit", "0,1", "--exit", "2,1", "--json"
    assert cli("route", *ends).json["path"] == "EES"
    assert cli("inspect", *ends).json["moves"] == 3
    assert cli("route", *ends, "--exit", "3,0").refused("3,0 is outside")


@pytest.mark.parametrize(
    ("footer", "hint"),
    [
        ("0,0\n1,0\nEESWW", "fits as row,column"),
        ("1,1\n1,2\nEESWW", "fits when counted from 1"),
        ("1,1\n2,1\nEESWW", "row,column (the format has x,y) and when counted from 1"),
        ("0,0\n0,1\nEENWW", "letters exchanged (N for S)"),
        ("0,0\n0,1\nSSENN", "letters exchanged (N for W, E for S, S for E)"),
        ("0,0\n0,1\nRRDLL", "letters exchanged (R for E, D for S, L for W)"),
    ],
)
def test_a_misread_format_is_named(footer, hint):
    name = saved(f"D53\nD56\n\n{footer}\n")
    assert hint in broken(name)
    assert hint in cli("route", name).err


def test_no_hint_is_made_up():
    assert "fits" not in broken(saved("D53\nD56\n\n0,0\n0,1\nEEESWW\n"))
    assert not cli("route", saved("D53\nD56\n\n0,0\n0,1\nEESWW\n")).err


def test_closed_cells_must_be_few_and_look_like_digits():
    assert "10 of its 12 cells" in broken(saved("D7FF\nFFFF\nFFFF\n\n0,0\n1,0\nE\n"))
    cli("maze", config())
    maze = parse_maze(Path("maze.txt").read_text()).maze()
    cell = next(cell for cell in maze.dead_ends() if cell[1] in (0, 10) and 0 < cell[0] < 14)
    for side in "NESW":
        maze.close_wall(cell, side)
    maze.save("stray.txt")
    assert "no part of a digit" in broken("stray.txt", "--config", "config.txt")


@needs_data
@pytest.mark.parametrize(
    ("name", "flags", "moves", "note"),
    [
        ("binary.maz", "", 18, "contest"),
        ("unmarked.txt", "", 18, "contest"),
        ("unknown_walls.txt", "", 1, "taken as closed"),
        ("two_by_two.num", "--entry 0,1 --exit 1,1", 3, ""),
        ("plus_minus.txt", "--entry 0,0 --exit 0,1", 5, ""),
    ],
)
def test_typed_mazes(name, flags, moves, note):
    ran = cli("route", TYPED / name, *flags.split(), "--json")
    assert (ran.json["moves"], note in ran.err) == (moves, True)
    assert not broken(TYPED / name)


@needs_data
def test_typed_mazes_that_are_odd():
    assert "row,column" in broken(TYPED / "row_col.txt")
    assert "counted from 1" in broken(TYPED / "from_one.txt")
    assert "no cell is open" in broken(TYPED / "uncarved.txt")
    ran = cli("inspect", TYPED / "other_42.txt", "--config", TYPED / "other_42_config.txt")
    assert (ran.status, "another shape" in ran.out) == (0, True)
    for name in ("hash_tiles.txt", "zero_one_grid.txt"):
        assert cli("route", TYPED / name).refused("pathfind")
