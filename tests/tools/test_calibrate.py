import pytest

from solverlab.bench import suite
from solverlab.bench.git import git
from tools import calibrate

OWN = {name: each for name, each in calibrate.SCENARIOS.items() if not each.is_real}


@pytest.mark.parametrize("scenario", OWN.values(), ids=OWN)
def test_a_scenarios_edit_still_applies_and_its_suite_loads(scenario, tmp_path):
    _, repo = calibrate.commit_scenario(scenario, tmp_path)
    changed = git(repo, "diff", "--name-only", "HEAD~1").split()
    assert changed == sorted({name for name, _, _ in scenario.edits})
    assert suite.load(repo / calibrate.FOLDER / scenario.suite).cases


def test_scenarios_and_trials_are_chosen_by_words():
    assert calibrate.chosen(["50", "core", "heavier=7"]) == {"core": 50, "heavier": 7}
    assert calibrate.chosen([]).keys() == {*calibrate.SCENARIOS, "bench"}
