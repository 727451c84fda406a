"""The examples and the plug-in page work as they say."""

import re
import shlex

import pandas as pd
import pytest

from solverlab.solvers.registry import task_named, task_names
from tests.bench.runs import bench, write
from tests.support import ROOT, spawn

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("task", task_names())
def test_each_task_has_an_example_that_solves(task, tmp_path):
    [example] = EXAMPLES.glob(f"{task}_*.py")
    name = re.search(rf'@solver\("{task}", "([^"]+)"', example.read_text())[1]
    keys = "".join(f"{key} = {value!r}\n" for key, value in task_named(task).examples[1].items())
    suite = f'[[case]]\ntask = "{task}"\nsolvers = "{name}"\nsamples = 1\n{keys}'
    ran, frame = bench(tmp_path, suite.replace("True", "true"), "--plugin", example)
    assert ran.status == 0
    assert "solved" in set(frame.status) <= {"solved", "gave-up"}
    assert not frame.remembers.any()


def test_the_plug_in_page_leads_to_a_report(tmp_path):
    page = (ROOT / "docs/plugins.md").read_text().partition("\n## ")[0]
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    for language, text in blocks:
        if language == "sh":
            for line in text.splitlines():
                assert spawn(*shlex.split(line)[1:], cwd=tmp_path).status == 0, line
        else:
            write(tmp_path / {"python": "mine.py", "toml": "race.toml"}[language], text)
    [csv] = tmp_path.glob("results/*.csv")
    assert set(pd.read_csv(csv).query("solver == 'mine'").status) == {"solved"}
    assert "Mine against the built-in ones" in csv.with_suffix(".html").read_text()
