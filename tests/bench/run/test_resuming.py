"""--resume adds to a run only what that run would have measured."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.bench.runs import bench, plugin, write
from tests.support import ROOT, spawn

SUITE = """[[case]]
task = "count"
board = ["3x4", "3x5"]
solvers = "mine"
seeds = 1
samples = 1
"""


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    """A run that has finished the first of its two cases."""
    folder = tmp_path_factory.mktemp("begun")
    write(folder / "helper.py", "COUNTS = {'3x4': 16, '3x5': 0}")
    plugin(
        folder / "mine.py",
        "import helper\nsolver('count', 'mine')(lambda problem, *_: helper.COUNTS[problem.name])",
    )
    bench(folder, SUITE, "--plugin", "mine.py")
    lines = (folder / "out.csv").read_bytes().splitlines(keepends=True)
    (folder / "out.csv").write_bytes(b"".join(line for line in lines if b",3x5," not in line))
    return folder


def resume(begun, folder, file, old, new):
    shutil.copytree(begun, folder, dirs_exist_ok=True)
    write(folder / file, (folder / file).read_text().replace(old, new))
    flags = "--plugin", "mine.py", "--out", "out.csv", "--resume"
    return spawn("bench", "suite.toml", *flags, cwd=folder)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("helper.py", "0}", "1}", "the code of mine has changed (in mine.py or helper.py)"),
        ("suite.toml", "seeds = 1", "seeds = 2", "the suite suite.toml has changed"),
        ("suite.toml", "seeds = 1", "seeds = 1\ntime_limit = 5", "time_limit of case 1 was 10"),
    ],
)
def test_an_edit_is_refused_and_named(begun, tmp_path, file, old, new, words):
    assert resume(begun, tmp_path, file, old, new).refused(words)
    assert (tmp_path / "out.csv").read_bytes() == (begun / "out.csv").read_bytes()


def test_a_comment_in_the_suite_is_no_edit(begun, tmp_path):
    assert resume(begun, tmp_path, "suite.toml", "seeds", "# few\nseeds").status == 0
    assert set(pd.read_csv(tmp_path / "out.csv").instance) == {"3x4", "3x5"}


def test_a_run_of_version_1_resumes_with_a_note(tmp_path):
    stored = ROOT / "tests/stored"
    shutil.copy(stored / "suite.toml", tmp_path)
    header, *rows = (stored / "results.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    write(tmp_path / "run.csv", "".join([header, *rows[:2]]))
    note = '{"suite": "suite.toml", "only": "count/*", "plugins": []}'
    write(tmp_path / "run.unfinished.json", note)
    shutil.copy(stored / "maze.txt", tmp_path)
    ran = spawn("bench", "--resume", "--out", "run.csv", cwd=tmp_path)
    assert (ran.status, "cannot be compared" in ran.err) == (0, True), ran.err
    frame = pd.read_csv(tmp_path / "run.csv")
    assert frame.answer.tolist() == [16, 16, 104, 104]
    assert (frame.seconds[0], frame.run.nunique()) == (2.85003e-05, 1)


def test_a_run_of_another_release_is_refused_and_left_as_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/stored/format-2", tmp_path / "old"))
    cut = (file := Path("results.csv")).read_bytes()[:-50]
    file.write_bytes(cut)
    ran = spawn("bench", "suite.toml", "--resume", "--out", "results.csv", cwd=Path.cwd())
    assert ran.refused("Solverlab's own code has changed")
    assert file.read_bytes() == cut
