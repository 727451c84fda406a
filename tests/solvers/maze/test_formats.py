import contextlib
import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from solverlab.solvers.errors import InputError
from solverlab.solvers.maze.amazeing.config import parse_config, read_config
from solverlab.solvers.maze.amazeing.inspection import inspect
from solverlab.solvers.maze.drawing import pictures, terminal
from solverlab.solvers.maze.drawing.scene import Scene
from solverlab.solvers.maze.formats.hexfile import write_hex
from solverlab.solvers.maze.formats.reading import parse_maze, read_maze
from solverlab.solvers.maze.maze import Maze
from tests.solvers.maze import reference
from tests.support import cli

CONFIG = "WIDTH=12\nHEIGHT=9\nENTRY=0,1\nEXIT=11,8\nOUTPUT_FILE=out.txt\nPERFECT=True\nSEED=7\n"
HEX = "D53\nD56\n\n0,0\n0,1\nEESWW\n"
MOUSE = "o---o---o---o\n| S         |\no---o---o   o\n| G         |\no---o---o---o\n"
ROWS = [[13, 5, 3], [13, 5, 6]]
SAVED = [
    lambda text: text.encode(),
    lambda text: text.rstrip().encode(),
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.replace("\n", " \t\n").encode("utf-16"),
    lambda text: text.encode("utf-16-be"),
    lambda text: text.replace("\n", "\r\r\n").encode(),
    lambda text: f"\n# café\n{text}\n\n".encode("cp1252"),
    lambda text: "".join(f"  {line}\n" for line in text.splitlines()).encode(),
]


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        patch = draw(st.text(max_size=3) | st.text('0F9-|oSG,=#\n "\0', max_size=6))
        text = text[:start] + patch + text[start + draw(st.integers(0, 6)) :]
    return text


@pytest.mark.parametrize("save", SAVED)
def test_files_read_the_same_however_they_were_saved(save, tmp_path):
    path = tmp_path / "file.txt"
    path.write_bytes(save(CONFIG))
    assert read_config(path) == parse_config(CONFIG)
    for text in (HEX, MOUSE):
        path.write_bytes(save(text))
        read = read_maze(path)
        assert (read.maze().rows(), read.entry, read.goals) == (ROWS, (0, 0), ((0, 1),))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("WIDTH=12", "  width = 12  # cells"),
        ("WIDTH=12", "[maze]\nexport Width='12';\nWIDTH=12\nCOLOUR=#fff"),
        ("ENTRY=0,1", 'ENTRY="(0, 1)"'),
        ("ENTRY=0,1", "entry=[0 1]"),
        ("ENTRY=0,1", 'ENTRY=("0", "1")'),
        ("ENTRY=0,1", "ENTRY=0 ; 1 ; the door"),
        ("WIDTH=12", "WIDTH=[12] // cells"),
        ("SEED=7", "SEED=<7>\nALGORITHM=None"),
        ("OUTPUT_FILE=out.txt", "OutputFile=['out.txt']"),
        ("OUTPUT_FILE=out.txt", "output file = “out.txt” # here"),
        ("PERFECT=True", "PERFECT=yes"),
        ("PERFECT=True", "PERFECT=1\nALGORITHM="),
        ("SEED=7", "SEED=+7\nALGORITHM=Recursive Backtracker"),
    ],
)
def test_a_config_as_people_type_it(clean, typed):
    assert parse_config(CONFIG.replace(clean, typed))[:2] == parse_config(CONFIG)[:2]


def test_a_key_that_is_not_used_gets_a_note(tmp_path):
    (path := tmp_path / "config.txt").write_text(CONFIG + "SEDE=4\nAlgoritm=prim\nCOLOUR=red")
    ran = cli("maze", path, "--out", tmp_path / "maze.txt")
    assert ran.status == 0
    assert [note.partition("config.txt, ")[2] for note in ran.err.splitlines()] == [
        "line 8: 'SEDE' is not used; did you mean SEED?",
        "line 9: 'Algoritm' is not used; did you mean ALGORITHM?",
        "line 10: 'COLOUR' is not used",
    ]


@pytest.mark.parametrize("spell", [json.dumps, repr])
def test_a_config_as_json_or_python(spell):
    keys = {"width": 12, "height": 9, "entry": (0, 1), "exit": "11,8", "output_file": "out.txt"}
    keys |= {"perfect": True, "seed": 7, "algorithm": None}
    assert parse_config(spell(keys)) == parse_config(CONFIG)


@pytest.mark.parametrize(
    "text",
    [
        str(ROWS),
        str([[13.0, 5, 3], ["13", "5", "6"]]),
        "rows = ['D53', 'D56']",
        json.dumps([list("D53"), list("D56")]),
        json.dumps({"walls": ROWS, "entry": [0, 0], "exit": [0, 1]}, indent=1),
        json.dumps(MOUSE.splitlines()),
        "D53\nD56\n\nexit: 0,1\nentry: 0,0\n",
    ],
)
def test_a_maze_as_json_or_python_or_with_labels(text):
    read = parse_maze(text)
    assert read.maze().rows() == ROWS
    assert (read.entry, read.goals) in [((0, 0), ((0, 1),)), *[(None, ())] * ("exit" not in text)]


@pytest.mark.parametrize("name", ["it's.txt", "maze #1.txt", "(1).txt", "//host/maze.txt"])
def test_a_quoted_file_name_is_kept_as_it_is(name):
    assert parse_config(CONFIG.replace("out.txt", f' "{name}" # here')).output_file == name


@pytest.mark.parametrize(
    ("typed", "carver"),
    [
        ("Randomized Prim's algorithm", "prim"),
        ("WILSONS", "wilson"),
        ("hunt_and_kill", "hunt-and-kill"),
        ("Hunt & Kill", "hunt-and-kill"),
        ("recursive division", "division"),
        ("AldousBroder", "aldous-broder"),
        ("DFS (recursive backtracker)", "dfs"),
        ("DFS (recursive)", "dfs-recursive"),
        ("\uff44\uff46\uff53", "dfs"),
    ],
)
def test_usual_names_of_algorithms(typed, carver):
    assert parse_config(f"{CONFIG}ALGORITHM={typed}").settings.carver == carver


@pytest.mark.parametrize(
    ("seed", "fixed"),
    [("feur", True), ("9" * 5000, True), ("-3", True), ("", False), ("None", False)],
)
def test_seeds(seed, fixed):
    seeds = {parse_config(CONFIG.replace("=7", f"={seed}")).settings.seed for _ in range(3)}
    assert (len(seeds) == 1) == fixed


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("=12", "=99999999999", "line 1: width must be from 1 to"),
        ("=12\nHEIGHT=9", "=90000\nHEIGHT=90000", "line 2: .* past the limit"),
        ("=9", "=", "line 2: HEIGHT has no value"),
        ("HEIGHT=", "HEIGHT ", "line 2: expected KEY=VALUE"),
        ("HEIGHT", "HIEGHT", "no line sets HEIGHT; line 2: 'HIEGHT' is not used"),
        ("SEED=7", "SEED=7 ALGORITHM=prim", "line 7: .* another key"),
        ("11,8", "8,11", "line 4: .* did you mean 11,8"),
        ("11,8", "0,1", "line 4: .* same cell"),
        ("out.txt", "a\0b", "line 5: .* no file name"),
        ("True", "maybe", "line 6: perfect must be true or false"),
        ("SEED=7", "WIDTH=13", "line 7: .* line 1"),
    ],
)
def test_a_config_error_gives_the_line_and_the_cause(clean, typed, message):
    with pytest.raises(InputError, match=message):
        parse_config(CONFIG.replace(clean, typed))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no maze"),
        ("D53\nD5\n", "line 2 has 2 cells"),
        ("\nD53\nDX6\n", "line 3: 'X'"),
        ("D53\n\nD56\nD5\n", "line 4 has 2 cells"),
        (HEX + "\n" + HEX, "line 8: 'D53' looks like a row"),
        ("D53\n\nD56 \n\n0,0\n", "line 3: 'D56' looks like a row"),
        ("13 5 3\n13 5 6\n", "line 1: .* one hex digit"),
        ("[[13, 5, 3], [13, 5, 16]]", "sum of walls must be from 0 to 15, not 16"),
        ("[[0, 1], [1, 0]]", "grid of tiles"),
        ('{"grid": [[0, 1], [1, 0]]}', "grid of tiles"),
        (HEX + "E" * 2**21, "too long for a 3x2 maze"),
        ("F" * 1_000_001, "limit|1,000,000"),
        (MOUSE[:-14], "line 5"),
        (MOUSE.replace("G", "S"), "line 4: a second start"),
        (MOUSE.replace("o   o", "o - o"), "line 3, column 10"),
    ],
    ids=lambda value: value[:20],
)
def test_a_maze_error_gives_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_maze(text)


@pytest.mark.parametrize("read", [read_config, read_maze])
def test_a_huge_file_is_refused_unread(read, tmp_path):
    with open(tmp_path / "huge.txt", "wb") as file:
        file.truncate(10**9)
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "huge.txt")


@given(reference.any_mazes())
def test_a_hex_file_is_in_the_format_and_reads_back(maze):
    file = io.BytesIO()
    write_hex(file, maze, (0, 0), (3, 4), "NESW")
    rows = "".join("".join(f"{walls:X}" for walls in row) + "\n" for row in maze.rows())
    assert file.getvalue().decode() == f"{rows}\n0,0\n3,4\nNESW\n"
    read = parse_maze(file.getvalue())
    assert (read.maze(), read.goals, read.path, read.quirks) == (maze, ((3, 4),), "NESW", ())


@pytest.mark.parametrize(
    ("text", "quirk"),
    [
        (HEX.replace("D53\n", "D53\n\n"), "empty lines"),
        (HEX.replace("D53", "D 5 3"), "spaces"),
        (HEX.replace("EESWW", "eesww"), "upper-case moves"),
        (HEX.replace("EESWW", "EES\nWW"), "last lines"),
        (HEX.replace("0,1", "0,1 "), "last lines"),
        (HEX + "seed=42\n", "last lines"),
        ("\ufeff" + HEX, "ASCII"),
        ("# mine\n" + HEX, "very start"),
    ],
)
def test_a_departure_from_the_format_is_read_and_noted(text, quirk):
    read = parse_maze(text)
    assert (read.maze().rows(), read.goals, read.path) == (ROWS, ((0, 1),), "EESWW")
    assert [quirk in found for found in read.quirks] == [True]


def test_a_post_that_no_wall_meets_is_not_drawn():
    assert not Scene(Maze.from_rows([[9, 3], [12, 6]])).tiles()[1:-1, 1:-1].any()


def test_a_wall_closed_on_either_side_is_closed():
    assert parse_maze("0F0").maze().rows() == [[15, 15, 15]]


@settings(max_examples=400)
@given(damaged(CONFIG) | st.text())
def test_the_config_reader_gives_settings_or_our_error(text):
    with contextlib.suppress(InputError):
        found = parse_config(text).settings
        assert found.entry in Maze(found.width, found.height)


@settings(max_examples=800)
@given(damaged(HEX) | damaged(MOUSE) | st.binary(), st.booleans())
def test_the_maze_readers_give_what_can_be_inspected_or_our_error(content, with_config):
    try:
        read = parse_maze(content)
    except InputError:
        return
    found = inspect(read, parse_config(CONFIG).settings if with_config else None)
    assert found.scene.tiles().shape == (2 * read.height + 1, 2 * read.width + 1)


def test_the_three_drawings_show_the_same_scene():
    scene = Scene(Maze.from_rows(ROWS), (0, 0), ((0, 1),), "EESWW")
    for ascii_only, expected in [
        (False, ["┌─────┐", "│S••••│", "├───╴•│", "│G••••│", "└─────┘"]),
        (True, ["+-----+", "|S****|", "+---+*|", "|G****|", "+-----+"]),
    ]:
        lines = terminal.lines(scene, 1, ascii_only)
        assert ["".join(text for text, _ in line) for line in lines] == expected
    shapes = {e.tag.split("}")[1]: e.attrib for e in ElementTree.fromstring(pictures.svg(scene))}
    assert shapes["polyline"]["points"] == "0.5,0.5 1.5,0.5 2.5,0.5 2.5,1.5 1.5,1.5 0.5,1.5"
    assert shapes["path"]["d"] == "M0 2V0H3M0 1h2M0 2h3M3 0v2"
    image = Image.open(io.BytesIO(pictures.png(scene, "#010203"))).convert("RGB")
    assert image.size == (76, 52)
    assert image.getpixel((14, 26)) == (1, 2, 3) != image.getpixel((62, 26))
