"""Nothing that a class hands in vanishes without a word."""

import sys

from solverlab.bench import plugins
from tests.bench.runs import bench, plugin, write

SUITE = f"""
    [[program]]
    task = "count"
    folder = "class/*"
    needs = "*.script"
    run = "'{sys.executable}' -S main.script"

    [[case]]
    task = "count"
    board = "3x4"
    solvers = ["mine", "dan"]
    seeds = 1
    samples = 1
"""
MINE = 'solver("count", "mine")(lambda *_: ANSWER)'


def test_every_submission_has_a_row(tmp_path):
    folder = tmp_path / "class"
    plugin(folder / "ann.py", f"ANSWER = 16\n{MINE}")
    plugin(folder / "bob/main.py", f"from helper import ANSWER\n{MINE}")
    write(folder / "bob/helper.py", "ANSWER = 16")
    write(folder / "bob/test_helper.py", "raise SystemExit")
    plugin(folder / "cat/code/main.py", f"from ..helper import ANSWER\n{MINE}")
    write(folder / "cat/helper.py", "ANSWER = 17")
    write(folder / "dan/main.script", "print(16)")
    write(folder / "eve/Main.java", "")
    write(folder / "fay.c", "")
    write(folder / "gus.py", "def (")
    plugin(folder / "hal.py", 'solver("tour", "other")(print)')
    ran, frame = bench(tmp_path, SUITE, "--plugin", "class")
    rows = frame.drop_duplicates("submission").set_index("submission")
    assert rows.status.to_dict() == {
        "ann": "solved",
        "bob": "solved",
        "cat": "wrong",
        "dan": "solved",
        "eve": "unsupported",
        "fay": "unsupported",
        "gus": "error",
        "hal": "unsupported",
    }
    assert rows.solver["bob"] == "mine (bob/main.py)"
    assert rows.plugin["cat"] == "class/cat/code/main.py"
    assert all(name in ran.out for name in ("eve", "fay.c", "gus.py", "hal.py"))


def test_submissions_of_one_name_are_told_apart(tmp_path):
    for name in ("a/ann.py", "a/ann/main.py", "b/ann.py", "b/bob.py"):
        plugin(tmp_path / name, MINE)
    found = plugins.search([tmp_path / "a", tmp_path / "b" / "*.py"]).plugins
    assert [each.submission for each in found] == ["ann", "a/ann.py", "b/ann.py", "bob"]


def test_a_src_layout_is_found(tmp_path):
    write(tmp_path / "pyproject.toml", "")
    write(tmp_path / "src/shop/__init__.py", "ANSWER = 16")
    plugin(tmp_path / "speed/mine.py", f"from shop import ANSWER\n{MINE}")
    suite = '[[case]]\ntask = "count"\nboard = "3x4"\nsolvers = "mine"\nsamples = 1\nseeds = 1'
    _, frame = bench(tmp_path, suite, "--plugin", "speed/mine.py")
    assert set(frame.status) == {"solved"}
