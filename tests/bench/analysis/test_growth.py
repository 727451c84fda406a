import math

import pytest

from solverlab.bench.analysis import series
from solverlab.bench.analysis.cases import cases
from tests.made_up import failed, rows_of, timed


def sweep(law, sizes, race="", **keys):
    return [
        row
        for n in sizes
        for row in timed(
            "a", law(n), f"{n} {keys}", race=race, size=n, keys={"board": f"1x{n}", **keys}
        )
    ]


def fitted(rows):
    return series.fits(series.by_size(cases(rows_of(rows), by_race=True)), "seconds").to_dict(
        "records"
    )


def test_a_power_law():
    [fit] = fitted(sweep(lambda n: 1e-6 * n**2, [10, 30, 100, 300]))
    assert (fit["law"], fit["slope"]) == ("power", pytest.approx(2, abs=0.02))


def test_an_exponential():
    [fit] = fitted(sweep(lambda n: 1e-7 * 2**n, [9, 12, 16, 20, 25]))
    assert (fit["law"], fit["slope"]) == ("exponential", pytest.approx(math.log(2), abs=0.01))


@pytest.mark.parametrize(
    "times",
    [
        {10: 1, 1000: 100},
        {10: 1, 11: 2, 12: 4},
        {10: 1, 20: 50, 40: 2, 80: 300, 160: 9},
        {10: 1, 100: 1.1, 1000: 1.2, 10000: 1.3},
        {10: 1e-8, 100: 1e-7, 1000: 1e-6, 10000: 1e-4},
        {900: 0.255, 10_000: 0.275, 90_000: 0.41, 1_000_000: 2.09},
    ],
    ids=[
        "two points",
        "a narrow range",
        "erratic",
        "flat",
        "call overhead",
        "a constant and a line",
    ],
)
def test_no_fit_where_the_points_do_not_support_one(times):
    assert fitted(sweep(times.get, times)) == []


def test_a_timeout_is_no_point_of_a_fit():
    stopped = failed("a", "timeout", size=10**6, keys={"board": "1x1000000"})
    [fit] = fitted(sweep(lambda n: n / 1e4, [10, 100, 1000]) + stopped)
    assert fit["largest"] == 1000


def test_keys_that_change_the_question_make_separate_series():
    sizes = [10, 100, 1000]
    rows = sweep(lambda n: n, sizes, closed=False) + sweep(lambda n: n * n, sizes, closed=True)
    assert {fit["series"]: round(fit["slope"]) for fit in fitted(rows)} == {
        "not closed": 1,
        "closed": 2,
    }


def test_two_keys_that_multiply_to_the_size_make_no_series():
    rows = [
        row
        for n in (3, 10, 30)
        for row in timed("a", n, str(n), size=n * n, keys={"width": n, "height": n})
    ]
    assert [fit["series"] for fit in fitted(rows)] == [""]


def test_a_sweep_of_squares_is_a_map():
    rows = []
    for row in range(2):
        for col in range(3):
            keys = {"board": "2x3", "start": f"{row},{col}"}
            rows += failed("a", "gave-up", f"{row}{col}", keys=keys, size=6)
    rows += timed("b", 1, "12", keys=keys, size=6, status="impossible")
    [(key, label, board)] = series.maps(cases(rows_of(rows)))
    assert (key, label, len(board)) == ("start", "board 2x3", 7)
    assert board.loc[board["refuted"], ["row", "col"]].to_numpy().tolist() == [[1, 2], [1, 2]]


def test_races_make_separate_series_unless_each_has_one_size():
    rows = sweep(lambda n: n, [10, 100, 1000], "A") + sweep(lambda n: n * n, [10, 50, 900], "B")
    assert {fit["series"]: round(fit["slope"]) for fit in fitted(rows)} == {"A": 1, "B": 2}
    rows = [row for n in (10, 100, 1000) for row in sweep(lambda n: n, [n], f"race {n}")]
    assert [fit["series"] for fit in fitted(rows)] == [""]


def test_a_square_that_only_some_cases_have_makes_a_series():
    rows = sweep(lambda n: n, [10, 100, 1000]) + sweep(lambda n: n, [20, 200, 2000], hole="1,1")
    assert {fit["series"] for fit in fitted(rows)} == {"", "hole"}


def test_scattered_squares_are_no_map():
    rows = [row for n in range(8) for row in timed("a", 1, str(n), keys={"start": f"{n},{n}"})]
    assert list(series.maps(cases(rows_of(rows)))) == []


def test_boards_of_one_area_are_two_points_at_their_own_times():
    rows = []
    for board, seconds in (("3x8", 1), ("4x6", 9)):
        rows += timed("a", seconds, board, size=24, keys={"board": board}, noise=0)
    points = series.by_size(cases(rows_of(rows), by_race=True))
    assert points["seconds"].tolist() == pytest.approx([1, 9])
