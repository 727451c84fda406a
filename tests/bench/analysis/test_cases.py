import random

import pytest

from solverlab.bench.analysis import runs
from solverlab.bench.analysis.cases import cases, figures
from tests.made_up import failed, rows_of, timed


def covered(table, truth):
    return ((table["low"] <= truth) & (truth <= table["high"])).mean()


@pytest.mark.parametrize("samples", [2, 3, 5, 12])
def test_intervals_cover_noise(samples):
    rows = [r for n in range(400) for r in timed("a", 1, f"i{n}", samples=samples, noise=0.1)]
    assert 0.92 <= covered(cases(rows_of(rows)), 1) <= 0.995


@pytest.mark.parametrize("seeds", [2, 3, 8])
def test_intervals_cover_the_luck_of_the_seed(seeds):
    chance, rows = random.Random(1), []
    for n in range(300):
        for seed in range(seeds):
            luck = chance.lognormvariate(0, 0.5)
            rows += timed("a", luck, f"i{n}", samples=3, seed=seed, nodes=int(luck * 1e6))
    assert covered(cases(rows_of(rows)), 1) >= 0.92


def test_a_disturbed_sample_moves_neither_median_nor_interval():
    rows = timed("a", 1, samples=12)
    rows[0].seconds = 50
    case = cases(rows_of(rows)).iloc[0]
    assert 0.97 < case["low"] < case["seconds"] < case["high"] < 1.03


def test_one_sample_has_no_interval_and_a_repeated_row_adds_none():
    table = cases(rows_of(timed("a", 2, samples=1, noise=0) * 3))
    assert table["seconds"][0] == pytest.approx(2)
    assert table["low"].isna().all()


def test_success_counts_seeds_and_a_failure_has_no_time():
    rows = timed("a", 1, samples=12) + timed("a", 1e-6, seed=2, samples=1, status="gave-up")
    lucky, steady = cases(rows_of(rows + timed("b", 5))).to_dict("records")
    assert (lucky["success"], lucky["status"], lucky["seed"]) == (0.5, "gave-up", 2)
    assert lucky["seconds"] == pytest.approx(1, rel=0.05)
    assert steady["ratio"] == 1


def test_a_refusal_is_no_failure():
    assert cases(rows_of(failed("a", "unsupported")))["success"].isna().all()


@pytest.mark.parametrize("other", [{"cpu": "Other"}, {"cores": 8}, {"system": "BSD"}, {"jobs": 2}])
def test_unlike_machines_are_never_pooled(other):
    table = cases(rows_of(timed("a", 1) + timed("a", 100, seed=2, **other)))
    assert table["seconds"].tolist() == pytest.approx([1, 100], rel=0.05)
    assert table["ratio"].tolist() == [1, 1]


def test_the_newest_run_stands_whatever_the_order_of_files():
    later = timed("a", 3, run="r2", started="2026-02-01T00:00:00Z", commit="def")
    assert cases(rows_of(later + timed("a", 1)))["seconds"][0] == pytest.approx(3, rel=0.05)


def test_figures_weigh_each_seed_once():
    rows = timed("a", 1, samples=9, figures={"x": 1}) + timed("a", 1, seed=2, figures={"x": 3})
    assert figures(rows_of(rows)).loc[("small", "a"), "x"] == 2


def test_figures_need_no_seed():
    table = figures(rows_of(timed("a", 1, seed=None, figures={"moves": 3})))
    assert table.to_dict() == {"moves": {("small", "a"): 3}}


def test_a_case_is_whole_once_a_resumed_run_has_completed_it():
    cut = timed("a", 1, samples=3, case=1, case_rows=24)
    assert len(runs.cut_short(rows_of(cut))) == 1
    assert runs.cut_short(rows_of(cut + timed("b", 1, samples=3, case=1, case_rows=6))).empty


def test_namesakes_are_named_by_their_files_and_hide_nothing():
    later = {"run": "r2", "started": "2026-02-01T00:00:00Z"}
    rows = failed("mine", "wrong", plugin="ann/x.py") + timed("mine", 1, plugin="bo/x.py", **later)
    table = cases(rows_of(rows + timed("alone", 1, plugin="bo/x.py", **later)))
    assert dict(zip(table["solver"], table["status"], strict=True)) == {
        "mine (ann/x.py)": "wrong",
        "mine (bo/x.py)": "solved",
        "alone": "solved",
    }


def test_a_namesake_keeps_its_name_in_a_later_run_alone():
    both = timed("mine (a.py)", 1, plugin="x/a.py") + timed("mine (b.py)", 1, plugin="x/b.py")
    again = timed("mine", 5, plugin="x/a.py", run="r2", started="2026-02-01T00:00:00Z", noise=0)
    times = cases(rows_of(both + again)).set_index("solver")["seconds"].round().to_dict()
    assert times == {"mine (a.py)": 5, "mine (b.py)": 1}
