import solverlab
from solverlab.bench.analysis.cases import cases
from solverlab.bench.report import gaps
from tests.made_up import frame_of, rows_of, timed


def searches(limit, **figures):
    """`slow` overtakes `quick` after a second."""
    courses = {"quick": [(0.01, 150), (0.02, 120)], "slow": [(0.1, 200), (1.0, 110)]}
    rows = []
    for solver, course in courses.items():
        for seed in range(7):
            curve = [(at, cost + seed) for at, cost in course if at <= limit]
            found = {"curve": curve, "figures": {"cost": curve[-1][1], **figures}, "varies": True}
            rows += timed(solver, limit, samples=1, noise=0, seed=seed, time_limit=limit, **found)
    return rows


def answers(rows):
    return gaps.found(rows := rows_of(rows), cases(rows))


def test_the_gap_is_to_the_best_known_or_else_the_best_found_on_that_input():
    for figures, shown in (
        ({"best_known": 100}, "13.00%"),
        ({"best_known": 0}, "113"),
        ({}, "0.00%"),
    ):
        assert gaps.table(answers(searches(2.0, **figures))).rows[0]["mean gap"] == shown


def test_a_band_starts_with_the_first_answer_and_holds_half_the_seeds():
    slow = gaps._bands(answers(searches(2.0, best_known=100))).query("solver == 'slow'")
    assert slow["seconds"].min() >= 0.1
    ends = slow[["low", "gap", "high"]].iloc[[0, -1]].to_numpy().tolist()
    assert ends == [[101.5, 103, 104.5], [11.5, 13, 14.5]]


def test_a_report_says_who_leads_at_each_limit(tmp_path):
    frame = frame_of(searches(0.5) + searches(2.0))
    standings = solverlab.report(frame, out=tmp_path / "run.html").standings.query("rank == 1")
    assert standings[["time_limit", "solver"]].to_numpy().tolist() == [[0.5, "quick"], [2, "slow"]]
    page = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("sort in 0.5 s", "slow wins", "Gap to the best found"))
