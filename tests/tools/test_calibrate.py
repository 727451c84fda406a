import pytest

from solverlab.bench import suite
from solverlab.bench.git import git
from tools import calibrate


@pytest.mark.parametrize("scenario", calibrate.SCENARIOS, ids=lambda scenario: scenario.suite)
def test_a_scenarios_edit_still_applies_and_its_suite_loads(scenario, tmp_path):
    _, repo = calibrate.commit_scenario(scenario, tmp_path)
    changed = git(repo, "diff", "--name-only", "HEAD~1").split()
    assert changed == sorted({name for name, _, _ in scenario.edits})
    assert suite.load(repo / calibrate.FOLDER / scenario.suite).cases
