"""The examples and the pages that teach by one work as they say."""

import json
import re
import shlex
import shutil

import nbclient
import nbformat
import pandas as pd
import pytest

import solverlab
from solverlab.solvers.registry import task_named, task_names
from tests.bench.runs import bench, write
from tests.support import ROOT, spawn

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("task", task_names())
def test_each_task_has_an_example_that_solves(task, tmp_path):
    [example] = EXAMPLES.glob(f"{task}_*.py")
    name = re.search(rf'@solver\("{task}", "([^"]+)"', example.read_text())[1]
    keys = "".join(f"{key} = {value!r}\n" for key, value in task_named(task).examples[1].items())
    suite = f'[[case]]\ntask = "{task}"\nsolvers = "{name}"\nseeds = 1\nsamples = 1\n{keys}'
    ran, frame = bench(tmp_path, suite.replace("True", "true"), "--plugin", example)
    assert ran.status == 0
    assert "solved" in set(frame.status) <= {"solved", "gave-up"}
    assert not frame.remembers.any()


def follow(page, folder, files):
    """Do what the first section of a page says. Returns the run's rows and its report."""
    first = (ROOT / "docs" / page).read_text(encoding="utf-8").partition("\n## ")[0]
    for language, text in re.findall(r"```(\w+)\n(.*?)```", first, re.DOTALL):
        if language == "sh":
            for line in text.splitlines():
                assert spawn(*shlex.split(line)[1:], cwd=folder).status == 0, line
        else:
            write(folder / files[language], text)
    [csv] = folder.glob("results/*.csv")
    return pd.read_csv(csv), csv.with_suffix(".html").read_text(encoding="utf-8")


def test_the_plug_in_page_leads_to_a_report(tmp_path):
    rows, report = follow("plugins.md", tmp_path, {"python": "mine.py", "toml": "race.toml"})
    assert set(rows.query("solver == 'mine'").status) == {"solved"}
    assert "Mine against the built-in ones" in report


def test_the_task_page_leads_to_a_report(tmp_path):
    rows, report = follow("tasks.md", tmp_path, {"python": "queens.py", "toml": "queens.toml"})
    assert set(rows.solver) == {"try-all", "beam(width=10)", "beam(width=100)"}
    assert set(rows.query("solver == 'try-all'").verified) == {"certificate"}
    assert "Place n queens so that none attacks another." in report


def worked(name, folder, only):
    shutil.copytree(EXAMPLES / name, folder, dirs_exist_ok=True)
    suite = (folder / "suite.toml").read_text().replace("samples = 2\n", "")
    suite = re.sub("seeds = .|samples = 1", "seeds = 1", suite)
    ran, rows = bench(folder, suite + "samples = 2", "--only", only)
    assert (ran.status, set(rows.verified)) == (0, {"certificate"}), ran.out + ran.err
    return rows


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_the_three_queens_solvers_find_one_answer(tmp_path):
    rows = worked("queens", tmp_path, "*/n=8/*")
    assert set(rows.solver) == {"python", "numba", "c"}
    assert set(rows.answer) == {"[0,4,7,5,2,6,1,3]"}


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_more_time_or_a_wider_beam_finds_the_salesman_a_shorter_trip(tmp_path):
    worked("salesman", tmp_path, "*")
    rows = solverlab.load(tmp_path / "out.csv")
    grid = rows[rows.best_known == 10_000]
    assert len(grid.groupby(["solver", "time_limit"])) == 6
    assert grid.cost.min() >= 10_000
    assert [json.loads(curve)[-1][1] for curve in grid.curve] == grid.cost.tolist()
    assert len([*tmp_path.glob("out.answers/*.json")]) == rows.solver.nunique()
    cost = rows.groupby("solver").cost.first()
    assert cost["beam(width=256)"] < cost["beam(width=1)"] < cost["as-listed"]
    assert set(rows.width.dropna()) == {1, 4, 16, 64, 256}


def test_the_notebook_runs_and_draws(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", 4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=600)
    outputs = [cell.outputs[-1] for cell in notebook.cells if cell.cell_type == "code"]
    tour, maze, game, printed, table, report = outputs
    assert "<img" in tour.data["text/html"]
    assert all("<svg" in each.data["image/svg+xml"] for each in (maze, game))
    assert printed.text.startswith("solved · guess(tries=100)")
    assert "tries" in table.data["text/plain"]
    assert all("guess(tries=100)" in report.data[form] for form in ("text/html", "text/plain"))
