import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from solverlab.solvers.maze import pattern
from solverlab.solvers.maze.amazeing.inspection import FACTS
from solverlab.solvers.maze.formats.reading import read_maze
from tests.solvers.maze import reference
from tests.support import COMMAND, DATA, ENVIRONMENT, ROOT, cli, needs_data, reference_rows

CONFIGS = sorted((DATA / "maze/configs").glob("*.txt"))
CAUSES = {
    "algorithm_typo": ("line 15", "did you mean 'kruskal'"),
    "bad_2x2_no_output": ("OUTPUT_FILE",),
    "bad_emoji_negative": ("line 2", "height"),
    "bad_exit_x_is_width": ("line 11", "outside"),
    "bad_merge_conflict": ("line 1", "merge conflict"),
    "bad_no_entry": ("ENTRY",),
    "bad_row_col_order": ("line 6", "22,14"),
    "bad_words": ("line 2", "height"),
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def config(name="config.txt", **changes):
    keys = {"WIDTH": 15, "HEIGHT": 11, "ENTRY": "0,0", "EXIT": "14,10", "OUTPUT_FILE": "maze.txt"}
    keys |= {"PERFECT": True, "SEED": 1} | changes
    Path(name).write_text("".join(f"{key}={value}\n" for key, value in keys.items()))
    return name


def broken(*arguments):
    ran = cli("inspect", *arguments, "--json")
    found = [f"{c['rule']}: {c['detail']}" for c in ran.json["checks"] if c["verdict"] == "broken"]
    assert ran.status == bool(found)
    return "\n".join(found)


def test_the_example_config_writes_and_draws_the_same_maze_each_time():
    ran = cli("maze", ROOT / "examples/config.txt")
    written = Path("maze.txt").read_bytes()
    assert ran.status == 0
    assert all(sign in ran.out for sign in ("│ S ", " G │", "•", "███", "wrote maze.txt"))
    assert cli("maze", ROOT / "examples/config.txt").status == 0
    assert Path("maze.txt").read_bytes() == written
    assert not broken("maze.txt", "--config", ROOT / "examples/config.txt")


@pytest.mark.parametrize("kind", ["--perfect", "--pacman"])
def test_maze_inspect_and_route_agree(kind):
    made = cli("maze", "--width", 70, "--height", 9, kind, "--pattern", "--out", "m.txt", "--json")
    inspected, routed = cli("inspect", "m.txt", "--json"), cli("route", "m.txt", "--json")
    assert {key: made.json[key] for key in FACTS} == {key: inspected.json[key] for key in FACTS}
    assert (made.json["closed_cells"], made.json["loops"] > 0) == (18, kind == "--pacman")
    assert routed.json["path"] == Path("m.txt").read_text().split()[-1]
    assert routed.json["moves"] == made.json["moves"] == inspected.json["moves"]


def test_without_a_config_it_is_perfect_has_no_42_and_writes_nothing():
    made = cli("maze", "--json").json
    assert (made["width"], made["height"], made["loops"], made["closed_cells"]) == (20, 20, 0, 0)
    assert os.listdir() == []


def test_flags_override_the_config():
    flags = "--width", 20, "--no-pattern", "--solver", "prim", "--seed", 9, "--out", "other.txt"
    made = cli("maze", config(ALGORITHM="nonsense"), *flags, "--json").json
    assert (made["width"], made["closed_cells"], made["solver"], made["seed"]) == (20, 0, "prim", 9)
    assert sorted(os.listdir()) == ["config.txt", "other.txt"]


def test_pictures_are_written_beside_the_output_file():
    assert cli("maze", config(), "--out", "m.svg", "--out", "m.PNG").status == 0
    assert Path("m.svg").read_text().startswith("<svg")
    assert Image.open("m.PNG").size == (364, 268)
    assert cli("route", "maze.txt", "--out", "r.svg").status == 0
    assert Path("r.svg").read_text() == Path("m.svg").read_text()


@pytest.mark.parametrize("perfect", [True, False])
@pytest.mark.parametrize(("width", "height"), [(9, 7), (10, 8), (15, 11)])
def test_the_42_gives_way_to_the_entry(width, height, perfect):
    for x, y in pattern.cells_at(pattern.middle(width, height)):
        name = config(WIDTH=width, HEIGHT=height, ENTRY=f"{x},{y}", EXIT="0,0", PERFECT=perfect)
        ran = cli("maze", name, "--json")
        assert ("moved" if ran.json["closed_cells"] == 18 else "left out") in ran.err
        assert ran.json["closed_cells"] == 18 or width < 15
        assert not broken("maze.txt", "--config", name)


def test_a_small_maze_leaves_the_42_out_and_says_so():
    ran = cli("maze", config(WIDTH=8, EXIT="7,7"))
    assert (ran.status, "too small" in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("changes", "flags", "cause"),
    [
        ({"OUTPUT_FILE": "./config.txt"}, [], "overwrite"),
        ({"OUTPUT_FILE": "link.txt"}, [], "overwrite"),
        ({}, ["--out", "config.txt"], "overwrite"),
        ({"OUTPUT_FILE": "no/maze.txt"}, [], "no folder"),
        ({"OUTPUT_FILE": "."}, [], "folder"),
        ({}, ["--out", "maze.jpg"], ".png"),
        ({"WIDTH": 5000, "HEIGHT": 5000}, ["--out", "m.svg"], "limit"),
        ({"HEIGHT": 1, "EXIT": "3,0", "PERFECT": False}, [], "2 loops"),
        ({}, ["--width", "-4"], "width"),
        ({}, ["--solver", "prin"], "did you mean 'prim'"),
    ],
)
def test_a_refused_run_changes_no_file(changes, flags, cause):
    before = Path(config(**changes)).read_text()
    Path("maze.txt").write_text("old")
    os.link("config.txt", "link.txt")
    assert cli("maze", "config.txt", *flags).refused(cause)
    assert (Path("config.txt").read_text(), Path("maze.txt").read_text()) == (before, "old")


@pytest.mark.skipif(not os.path.exists("/dev/stdout"), reason="no /dev/stdout")
def test_writing_to_standard_output_keeps_the_file_that_it_is_appended_to():
    Path("log.txt").write_text("old\n")
    with open("log.txt", "a") as log:
        flags = ["--width", "2", "--height", "1", "--out", "/dev/stdout"]
        subprocess.run([*COMMAND, "maze", *flags], stdout=log, env=ENVIRONMENT, check=True)
    assert Path("log.txt").read_bytes().startswith(b"old\nD7\n\n0,0\n1,0\nE\n")


def test_a_run_out_of_time_leaves_the_old_file():
    Path("maze.txt").write_text("old")
    name = config(WIDTH=2000, HEIGHT=2000, ALGORITHM="aldous-broder")
    ran = cli("maze", name, "--time-limit", 0.05, "--json")
    assert (ran.status, ran.json["status"], ran.json["loops"]) == (1, "timeout", None)
    assert Path("maze.txt").read_text() == "old"


def test_a_large_maze_is_written_in_bands_and_not_drawn():
    ran = cli("maze", "--width", 900, "--pacman", "--out", "m.txt")
    assert "too large" in ran.out
    assert len(ran.out.splitlines()) < 8
    assert not broken("m.txt")


@pytest.mark.parametrize(
    ("flags", "changes", "fault"),
    [
        ([], {"WIDTH": 16}, "15x11, not 16x11"),
        ([], {"ENTRY": "1,0"}, "entry is 0,0, not 1,0"),
        ([], {"EXIT": "1,0"}, "exit is 14,10, not 1,0"),
        ([], {"PERFECT": False}, "two loops"),
        (["--pacman"], {}, "one through"),
        (["--no-pattern"], {}, "missing"),
    ],
)
def test_a_config_turns_notes_into_rules(flags, changes, fault):
    cli("maze", config(), *flags)
    assert not broken("maze.txt")
    assert fault in broken("maze.txt", "--config", config("theirs.txt", ALGORITHM="own", **changes))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("D53\nD5E\n\n0,0\n2,0\nEE\n", "1,1 and 2,1 disagree"),
        ("C53\nD56\n", "north side of cell 0,0"),
        ("D57\nD57\n", "cut off from 0,0: 3, the first at 0,1"),
        ("913\n802\nC46\n", "top left is 0,0"),
        ("D53\nD56\n\n0,0\n0,1\nS\n", "move 1 goes through the south wall of 0,0"),
        ("953\nC56\n\n0,0\n0,1\nEESWW\n", "5 moves, and 1 will do"),
        ("D53\nD56\n\n0,0\n9,1\nS\n", "9,1 is outside"),
        ("D53\nD56\n\n0,0\n0,0\n", "both are 0,0"),
        ("D53\nD56\n\nhere\n", "line 4"),
        ("o---o\n| S  \no---o\n", "east side of cell 0,0"),
    ],
)
def test_inspect_names_the_broken_rule_and_its_cell(text, fault):
    Path("m.txt").write_text(text)
    assert fault in broken("m.txt")
    assert "broken" in cli("inspect", "m.txt").out


def test_entry_and_exit_are_supplied_or_overridden():
    Path("m.txt").write_text("D53\nD56\n")
    assert cli("route", "m.txt").refused("--entry", "--exit")
    assert cli("route", "m.txt", "--entry", "0,1", "--exit", "2,0", "--json").json["path"] == "EEN"
    Path("m.txt").write_text("D53\nD56\n\n0,0\n0,1\nEESWW\n")
    assert cli("route", "m.txt", "--exit", "1,0", "--json").json["path"] == "E"
    assert cli("inspect", "m.txt", "--exit", "1,0", "--json").json["moves"] == 1
    assert cli("route", "m.txt", "--exit", "-1,0").refused("outside")


def test_no_route_is_an_answer():
    Path("m.txt").write_text("FF\n\n0,0\n1,0\n")
    ran = cli("route", "m.txt", "--json")
    assert (ran.status, ran.json["status"], ran.json["path"]) == (0, "impossible", None)


@needs_data
@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_other_peoples_configs(path):
    ran = cli("maze", path)
    if path.stem in CAUSES:
        assert ran.refused(*CAUSES[path.stem]), ran.err
        assert os.listdir() == []
        return
    (written,) = os.listdir()
    assert not broken(written, "--config", path)
    read = read_maze(written)
    graph = reference.graph_of(read.maze().rows())
    assert reference.walk(graph, read.entry, read.path) == read.goals[0]
    assert len(read.path) == reference.distances(graph, read.entry)[read.goals[0]]


@needs_data
@pytest.mark.parametrize("row", reference_rows("maze/hex/expected.csv"), ids=lambda r: r["file"])
def test_other_peoples_hex_files(row):
    ran = cli("inspect", DATA / "maze/hex" / row["file"], "--json")
    assert {key: ran.json[key] for key in FACTS} == {key: int(row[key]) for key in FACTS}
    assert (ran.json["moves"] or -1) == int(row["shortest_moves"])
    assert ran.status == row["file"].startswith("bad_")
    details = {check["rule"][:16]: check["detail"] for check in ran.json["checks"]}
    if all(int(row[key]) for key in ("loops", "avoidable_dead_ends")):
        assert f"avoidable: {int(row['avoidable_dead_ends']):,}," in details["Pac-Man, at best"]


@needs_data
@pytest.mark.parametrize(
    "row", reference_rows("maze/micromouse/expected.csv"), ids=lambda r: r["file"]
)
def test_contest_mazes(row):
    path = DATA / "maze/micromouse" / row["file"]
    read = read_maze(path)
    assert (read.width, read.height) == (int(row["width"]), int(row["height"]))
    assert ";".join(f"{x},{y}" for x, y in read.goals) == (row["goals"] or "7,7;8,7;7,8;8,8")
    assert not broken(path)
    if row["start"]:
        assert (cli("route", path, "--json").json["moves"] or -1) == int(row["shortest_moves"])
        graph = reference.graph_of(read.maze().rows())
        assert len(reference.distances(graph, read.entry)) == int(row["reachable_cells"])
    else:
        assert read.entry == (0, 15)
        assert "as in a contest" in cli("route", path).err
