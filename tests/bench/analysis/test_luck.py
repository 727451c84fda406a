import numpy as np
import pytest

from solverlab.bench.analysis import luck
from solverlab.bench.analysis.compare import compare
from solverlab.bench.analysis.scopes import Analysis
from tests.bench.analysis.test_ranking import costing, ranks
from tests.made_up import frame_of, timed

TIE, WIN = [{"a": 1, "b": 1}], [{"a": 1, "b": 2}]


@pytest.mark.parametrize("seeds", [6, 12, 48])
@pytest.mark.parametrize("draw", ["uniform", "lognormal", "standard_cauchy", "poisson"])
def test_equal_rivals_seldom_get_a_winner(seeds, draw):
    costs = getattr(np.random.default_rng(seeds), draw)(size=(seeds, 150)).astype(float)
    found = luck.leads(costs, np.zeros(seeds, int), np.arange(seeds), np.ones((1, 150), bool))
    assert found.clear.mean() < 0.025


@pytest.mark.parametrize(("seeds", "expected"), [(2, TIE), (5, TIE), (6, WIN)])
def test_fewer_than_six_seeds_never_decide_costs_that_vary(seeds, expected):
    rows = []
    for instance in "xyz":
        rows += costing("a", 1, range(100, 100 + seeds), instance)
        rows += costing("b", 5, range(200, 200 + seeds), instance)
    assert ranks(rows) == expected


def test_one_seed_decides_only_where_nothing_varies():
    assert ranks(costing("a", 1, [1]) + costing("b", 1, [2])) == WIN
    assert ranks(costing("a", 1, [1]) + costing("b", 1, [2], varies=True)) == TIE


def test_a_seeds_cost_is_the_mean_of_its_samples():
    rows = costing("a", 1, [5] * 6, samples=2) + costing("b", 1, [1] * 6, samples=2)
    for row in rows[13::2]:
        row.figures = {"cost": 19}
    assert ranks(rows) == WIN


def test_winning_every_one_of_many_seeds_is_clear_however_the_margins_scatter():
    assert ranks(costing("a", 1, [10] * 8) + costing("b", 1, [11] * 7 + [900])) == WIN


def test_only_a_wide_lead_in_time_backs_a_doubtful_one_in_cost():
    a = costing("a", 1, [10, 20, 30, 40, 50, 60])
    assert ranks(a + costing("b", 1.1, [10, 20, 30, 40, 50, 61])) == TIE
    assert ranks(a + costing("b", 9, [10, 20, 30, 40, 50, 61])) == WIN


def test_each_time_limit_of_an_instance_is_ranked_and_compared_apart():
    def run(slowly):
        rows = timed("a", 1, "alone", time_limit=9)
        for limit, cost in ((0.5, 9), (2, 1)):
            rows += costing("a", limit * slowly ** (limit > 1), [cost], time_limit=limit)
            rows += costing("b", 0.1, [4], time_limit=limit)
        return frame_of(rows)

    leaders = {s.time_limit: s.fields[0]["solver"][0] for s in Analysis(run(1)).tasks}
    assert leaders == {0.5: "b", 2: "a", None: "a"}
    assert compare(run(1), run(2)).query("verdict != 'same'")["instance"].tolist() == [
        "small in 2 s"
    ]
