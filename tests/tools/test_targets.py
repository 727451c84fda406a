import dataclasses
import re

from solverlab.bench import suite
from tests.made_up import save, timed
from tests.support import ROOT, needs_data
from tools import targets


def test_the_peers_suite_measures_every_target():
    raced = {
        (case.settings.task, case.instance, solver)
        for case in suite.load("peers").cases
        for solver in case.settings.solvers
    }
    for group in targets.GROUPS.values():
        for target in group if group is not targets.ON_REAL_MAPS else ():
            assert (target.task, target.instance, target.slow) in raced
            assert (target.task, target.quick_instance or target.instance, target.quick) in raced


@needs_data
def test_the_real_maps_measure_theirs():
    cases = suite.load(ROOT / "tools/movingai.toml").cases
    raced = {(re.sub(r" #\w+", "", c.instance), s) for c in cases for s in c.settings.solvers}
    for target in targets.ON_REAL_MAPS:
        assert (target.instance, target.slow) in raced
        assert (target.quick_instance or target.instance, target.quick) in raced


def test_a_target_is_met_missed_or_not_measured(tmp_path):
    times = {"minimax": 1.2, "c:minimax": 1.0, "easyai:negamax": 6.0}
    rows = [
        dataclasses.replace(row, task="game", instance="3x3 k=3", size=9, case=1, seconds=seconds)
        for solver, seconds in times.items()
        for row in timed(solver, seconds)
    ]
    page = "\n".join(targets.sections(save(tmp_path / "run.csv", rows)))
    assert "| **1.20×** | at most 1.1×: **missed** |" in page
    assert "`easyai:negamax` on game 3x3 k=3, which takes 5.00× its time" in page
    assert "| `alphabeta` | `c:alphabeta` | not measured |" in page

    quicker = [dataclasses.replace(r, seconds=0.9) if r.solver == "minimax" else r for r in rows]
    page = "\n".join(targets.sections(save(tmp_path / "again.csv", quicker)))
    assert "| **0.900×** | at most 1.1×: met |" in page
