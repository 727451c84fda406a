import pytest

from solverlab.bench.analysis.cases import cases
from solverlab.bench.analysis.ranking import standings
from solverlab.bench.report.findings import finding, same_algorithm
from tests.made_up import failed, rows_of, timed


def said(rows):
    table = cases(rows_of(rows))
    return " ".join(finding(table, standings(table)))


def test_the_winner_the_factor_and_the_cause():
    rows = []
    for n in (1, 3):
        rows += timed("a", n, f"n={n}", nodes=10 * n, noise=0)
        rows += timed("b", 50 * n, f"n={n}", nodes=1000 * n, noise=0)
    text = said(rows)
    assert text.startswith("a wins: 50.0× as fast as b")
    assert "from less search: b visits 100× as many nodes, but is 2.00× as fast on each" in text


@pytest.mark.parametrize("fixed", [14e-6, 2e-3])
@pytest.mark.parametrize("sizes", [(25, 36, 64), (64,)])
def test_a_fixed_cost_is_not_divided_among_the_nodes(fixed, sizes):
    rows = [
        row
        for n in sizes
        for name, nodes in (("greedy", n), ("search", n**4))
        for row in timed(name, fixed + 18e-9 * nodes, f"n={n}", nodes=nodes, noise=0)
    ]
    text = said(rows)
    assert "less search" in text
    assert text.endswith("as many nodes.")


def test_other_units_are_counted_against_each_other():
    rows = timed("dfs", 1, nodes=100, unit="cell carved", peak_bytes=10**6)
    rows += timed("kruskal", 3, nodes=200, unit="wall tried", peak_bytes=2_600_000)
    assert said(rows).endswith(
        "On small, kruskal takes 2.00 steps (wall tried) for each of dfs's (cell carved), "
        "and 2.60× the memory."
    )


def test_equal_nodes_put_the_gain_down_to_each_node():
    assert "from faster code" in said(timed("a", 1, nodes=10) + timed("b", 2, nodes=10))


@pytest.mark.parametrize("nodes", [100, 110])
def test_only_twins_are_said_to_differ_in_code_alone(nodes):
    slow = timed("dfs", 9, nodes=nodes, unit="cell")
    assert "or simpler steps" in said(timed("binary-tree", 1, nodes=100, unit="cell") + slow)
    twins = said(timed("c:dfs", 1, nodes=100, unit="cell") + slow)
    assert "from faster code" in twins
    assert "simpler steps" not in twins


def test_too_close_to_call():
    assert "too close to call" in said(timed("a", 1, noise=0.05) + timed("b", 1.01, noise=0.05))
    assert "too close to call" in said(timed("a", 1, noise=0) + timed("b", 1.01, noise=0))


def test_a_wide_gap_on_few_samples_is_not_called_close():
    rows = timed("jps", 1, samples=2, noise=0.5) + timed("astar", 15, samples=2, noise=1.5)
    assert said(rows).startswith("There are too few samples to rank jps and astar: astar takes")


def test_a_gulf_is_called_on_one_sample_each():
    assert said(timed("a", 1, samples=1) + timed("b", 30, samples=1)).startswith("a wins")


def test_where_the_lead_changes():
    rows = []
    for n in (2, 5, 20, 400):
        rows += timed("square", n * n, f"n={n}", size=n) + timed("line", 10 * n, f"n={n}", size=n)
    assert "square is faster up to n=5, and line from n=20" in said(rows)


def test_success_comes_before_speed():
    rows = (
        timed("a", 4, "x") + timed("b", 1, "x") + timed("a", 4, "y") + failed("b", "gave-up", "y")
    )
    assert said(rows).startswith(
        "a wins: it answers 100% of the 2 cases that both ran, against 50%"
    )
    assert "Where both answer, b is 4.0" in said(rows)


def test_a_ratio_to_a_peer_says_whether_the_algorithm_is_the_same():
    text = said(timed("bfs", 1) + timed("c:bfs", 2) + timed("lib:dijkstra", 9))
    assert "as c:bfs (same algorithm" in text
    assert "as lib:dijkstra (another algorithm" in said(timed("bfs", 1) + timed("lib:dijkstra", 9))


def test_without_a_contest():
    assert said(failed("a", "timeout") + failed("b", "memory")).startswith("Nobody wins")
    assert said(failed("a", "unsupported")).startswith("No result")
    assert said(timed("a", 1)).startswith("a had no rival")


def test_twins_get_their_ratio_whoever_leads():
    times = {"best": 1, "bfs": 107, "c:bfs": 100, "python:bfs": 107 * 12_000}
    rows = [row for name, seconds in times.items() for row in timed(name, seconds, noise=0)]
    text = same_algorithm(cases(rows_of(rows)))
    assert "bfs takes 1.07× as long as c:bfs" in text
    assert "python:bfs takes 12,000× as long as bfs" in text


def test_a_timeout_bounds_the_ratio():
    text = said(timed("a", 0.01, noise=0) + failed("b", "timeout"))
    assert text.endswith("b was stopped after 2 s on small, so it takes over 200× as long.")


def test_one_stray_instance_does_not_hide_where_the_lead_changes():
    rows = []
    for size, rival_times in ((1, [2, 2, 0.5]), (9, [0.1, 0.1, 0.1])):
        for n, seconds in enumerate(rival_times):
            rows += timed("a", 1, f"{size}/{n}", size=size)
            rows += timed("b", seconds, f"{size}/{n}", size=size)
    assert "a is faster up to 1/1, and b from 9/0" in said(rows)


def test_a_lone_solver_is_held_against_itself():
    rows = timed("a", 1, "x", size=1, noise=0) + timed("a", 3, "y", size=2, noise=0)
    assert said(rows).endswith("took 1.00 s on x and 3.00 s on y.")


def test_nearly_equal_nodes_are_no_cause():
    assert "about the same number" in said(timed("a", 1, nodes=1001) + timed("b", 7, nodes=1000))


@pytest.mark.parametrize(("ours", "theirs"), [("cell", "wall"), ("cell", ""), ("", "")])
def test_nodes_explain_nothing_unless_both_count_the_same_thing(ours, theirs):
    text = said(timed("a", 1, nodes=10, unit=ours) + timed("b", 5, nodes=99, unit=theirs))
    assert "search" not in text
    assert "code" not in text
    assert ("9.90 steps (wall) for each of a's (cell)." in text) == bool(theirs)


@pytest.mark.parametrize("brief", [{"seconds": 2e-6}, {"seconds": 0.1, "startup_seconds": 0.09}])
def test_a_time_that_is_mostly_the_call_is_not_split_by_nodes(brief):
    text = said(timed("a", nodes=10, **brief) + timed("b", 5, nodes=330))
    assert text.endswith("b visits 33.0× as many nodes.")


def test_a_lower_cost_wins_and_time_is_told():
    rows = timed("a", 4, figures={"cost": 10}, noise=0) + timed(
        "b", 1, figures={"cost": 12.5}, noise=0
    )
    assert said(rows) == "a wins: its cost is 10, against 12.5 for b. In time, b is 4.00× as fast."


def test_nobody_wins_on_an_unverified_answer():
    text = said(timed("guess", 1, answer="12345") + failed("honest", "timeout"))
    assert text == "Nobody wins: nothing confirms what guess answered."


def test_no_win_is_claimed_over_a_rival_that_only_a_third_has_beaten():
    rows = timed("a", 1, "x", samples=1) + timed("b", 1.2, "x", samples=1)
    assert said(rows + timed("c", 1, "y") + timed("b", 9, "y")).startswith("There are too few")


def test_programs_that_mostly_start_are_said_to():
    rows = timed("c", 0.005, startup_seconds=0.004) + timed("java", 0.2, startup_seconds=0.19)
    assert said(rows).endswith("The time of java is mostly start-up.")
