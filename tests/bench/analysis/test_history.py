import pytest

from solverlab.bench.analysis import runs
from solverlab.bench.analysis.runs import history
from tests.made_up import frame_of, timed


def test_a_new_slow_case_is_no_slowdown():
    def run(day, times):
        facts = {"run": f"r{day}", "commit": f"c{day}", "started": f"2026-01-0{day}T00:00:00Z"}
        return [row for name, t in times.items() for row in timed("a", t, name, **facts)]

    rows = run(3, {"y": 25}) + run(1, {"x": 2}) + run(2, {"x": 1, "y": 100})
    points = history(runs.labelled(frame_of(rows)))
    assert points["commit"].tolist() == ["c1", "c2", "c3"]
    assert points["ratio"].tolist() == pytest.approx([1, 0.5, 0.125], rel=0.03)
