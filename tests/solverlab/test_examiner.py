"""`inspect` of many files, of a config's output, and of a program."""

import shlex
import sys
import tempfile
from pathlib import Path

import pytest

from solverlab._cli import maze_inspect
from solverlab.bench.programs import copying
from solverlab.solvers.maze.amazeing import examiner, trials
from solverlab.solvers.maze.amazeing.examiner import Ending
from tests.solverlab.test_maze_commands import config
from tests.support import cli

CRASH, HANG = "it ends without a traceback or a crash", "it does not hang"
WRITE = """
import sys, time
keys = dict(line.strip().split("=") for line in open(sys.argv[1]))
with open(keys["OUTPUT_FILE"], "w") as file:
    file.write("D7\\n\\n0,0\\n1,0\\nE\\n")
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))


def test_many_files():
    for name, text in {"good": "D7\n", "bad": "C7\n", "junk": "what?"}.items():
        Path(name).write_text(text)
    one, ran = cli("inspect", "good", "--json").json, cli("inspect", "good", "bad", "--json")
    assert one.pop("files") == [one] == ran.json["files"][:1]
    assert (ran.status, ran.json["files"][1]["border_closed"]) == (1, False)
    ran = cli("inspect", "junk", "good", "bad", "absent")
    assert (ran.status, "4 files: 1 ok, 1 broken, 2 unreadable" in ran.out) == (2, True)


def test_a_config_alone_names_the_file():
    assert cli("inspect", "--config", config()).refused("cannot read maze.txt")
    cli("maze", "config.txt")
    assert cli("inspect", "--config", "config.txt", "--json").json["file"] == "maze.txt"


def examined(monkeypatch, afterwards=lambda config, ran: None):
    """The report on our own `maze`, run in this process, with whatever spoils its work."""

    def run(words, folder, config, is_written, seconds):
        ran = cli("maze", config, "--seed", 1, "--json")
        afterwards(config, ran)
        return Ending(False, "", ran.err)

    monkeypatch.setattr(maze_inspect, "_run", run)
    return cli("inspect", "--program", "ours {config}", "--json")


def test_our_own_maze_passes_and_nothing_is_left(monkeypatch):
    ran = examined(monkeypatch)
    assert (ran.status, ran.json["failures"]) == (0, [])
    assert ran.json["passed"] == ran.json["configs"] >= 30
    assert [path.name for path in Path().rglob("*")] == ["temp"]


def test_failures_are_grouped_with_their_smallest_config(monkeypatch):
    def spoil(config, ran):
        maze, text = config.with_name("maze.txt"), config.read_text()
        if "False" in text and maze.exists():
            maze.write_text(maze.read_text().rstrip() + "N\n")
        elif "WIDTH=0" in text:
            maze.write_text("F\n")
        elif "ENTRY=6,7" in text:  # beside the "42", which is no reason to refuse
            maze.unlink()

    ran = examined(monkeypatch, spoil)
    first, *others = ran.json["failures"]
    assert {(failure["rule"], failure["count"]) for failure in others} == {
        ("an invalid config is refused", 1),
        ("a valid config gives a maze", 1),
    }
    assert ran.json["configs"] - ran.json["passed"] == first["count"] + 2 > 10
    assert Path(first["config"]).read_text().startswith("WIDTH=3\nHEIGHT=2\n")
    assert (ran.status, cli("inspect", "--config", first["config"]).status) == (1, 1)
    assert first["rule"] == "the stated path is legal and shortest"


@pytest.mark.parametrize(
    ("code", "limit", "rules"),
    [
        (WRITE, 60, []),
        (WRITE + "input('menu> ')", 60, []),
        (WRITE + "time.sleep(600)", 600, []),
        (WRITE + "while True: print('menu')", 600, []),
        (WRITE.replace("D7", "C7"), 60, ["the border is closed"]),
        ("1 / 0", 60, [CRASH]),
        ("import time; time.sleep(600)", 0.2, [HANG]),
        ("print('no')", 60, ["a valid config gives a maze"]),
    ],
)
def test_a_real_program_is_judged_by_its_file(monkeypatch, code, limit, rules):
    monkeypatch.setattr(examiner, "TRIALS", trials.TRIALS[:1])
    Path("a maze.py").write_text(code)
    program = shlex.join([sys.executable, "a maze.py"]) + " {config}"
    ran = cli("inspect", "--program", program, "--time-limit", limit, "--json")
    assert [failure["rule"] for failure in ran.json["failures"]] == rules


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "give a maze file"),
        (["--program", "python3 mine"], "{config}"),
        (["--program", "python3 absent.py {config}"], "no 'absent.py'"),
        (["--program", "no-such-program {config}"], "cannot run"),
        (["--program", "a ' {config}"], "quotation"),
        (["m.txt", "--program", "a {config}"], "no file"),
    ],
)
def test_bad_input(flags, words):
    assert cli("inspect", *flags).refused(words)
    assert not list(Path("temp").iterdir())


@pytest.mark.parametrize("room", [copying.MAX_BYTES, 2**16])
def test_a_program_that_writes_where_it_likes_leaves_the_folder_alone(monkeypatch, room):
    monkeypatch.setattr(examiner, "TRIALS", trials.TRIALS[:1])
    monkeypatch.setattr(copying, "MAX_BYTES", room)
    Path("package").mkdir()
    Path("package/writer.py").write_text(WRITE)
    Path("a.py").write_text("import package.writer\nopen('maze.txt', 'w').close()")
    Path("maze.txt").write_text("handed in")
    assert cli("inspect", "--program", shlex.join([sys.executable, "a.py", "{config}"])).status == 0
    assert Path("maze.txt").read_text() == "handed in"
