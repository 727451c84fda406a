import pytest

from solverlab.bench.analysis.cases import cases
from solverlab.bench.analysis.ranking import pareto
from solverlab.bench.analysis.series import sweeps
from tests.made_up import failed, rows_of, timed


def test_the_front_holds_those_that_nothing_beats_on_both():
    points = {
        "greedy": (1, 30),
        "beam": (2, 20),
        "poor": (3, 25),
        "exact": (4, 10),
        "slow": (5, 10),
    }
    rows = [r for name, (t, cost) in points.items() for r in timed(name, t, figures={"cost": cost})]
    rows += timed("guess", 0.1, figures={"cost": 1}, answer="unchecked")
    found = pareto(cases(rows_of(rows)))
    assert found.loc[found["front"], "solver"].tolist() == ["greedy", "beam", "exact"]


def test_a_curves_points_rest_on_the_same_instances():
    rows = []
    for width in (2, 4):
        name, params = f"beam(width={width}, tidy=true)", {"width": width, "tidy": True}
        rows += timed(name, width, "x", params=params, noise=0, figures={"cost": 8 / width})
        rows += (
            timed(name, 99, "y", params=params)
            if width == 2
            else failed(name, "timeout", "y", params=params)
        )
    [(parameter, points)] = sweeps(cases(rows_of(rows)))
    assert (parameter, set(points["solver"])) == ("width", {"beam(tidy=true)"})
    assert points["seconds"].tolist() == pytest.approx([2, 4])
    assert points[["value", "cost"]].to_numpy().tolist() == [[2, 4], [4, 2]]
