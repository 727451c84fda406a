import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.bench.analysis.cases import cases
from solverlab.bench.analysis.ranking import profile, standings
from tests.made_up import failed, rows_of, timed


def ranks(rows):
    fields = standings(cases(rows_of(rows)))
    return [dict(zip(field["solver"], field["rank"], strict=True)) for field in fields]


def test_the_ratio_is_the_geometric_mean_over_shared_cases():
    rows = timed("a", 1, "x") + timed("b", 2, "x") + timed("a", 10, "y") + timed("b", 80, "y")
    [field] = standings(cases(rows_of(rows + timed("a", 1000, "only a"))))
    second = field.iloc[1]
    assert (second["solver"], second["timed"]) == ("b", 2)
    assert 3.9 < second["low"] < 4 < second["high"] < 4.1


@pytest.mark.parametrize("status", ["timeout", "memory", "gave-up", "error", "wrong"])
def test_failing_the_hard_case_is_no_way_to_win(status):
    quitter = timed("quitter", 0.001, "easy") + failed("quitter", status, "hard")
    steady = timed("steady", 1, "easy") + timed("steady", 100, "hard")
    assert ranks(quitter + steady) == [{"steady": 1, "quitter": 2}]


@settings(max_examples=15)
@given(st.lists(st.floats(0.001, 10), min_size=9, max_size=9), st.integers(0, 8))
def test_a_failure_never_improves_a_rank(times, spoilt):
    cells = [timed(f"s{n % 3}", t, f"i{n // 3}", noise=0, samples=2) for n, t in enumerate(times)]
    name = f"s{spoilt % 3}"
    before = ranks([row for cell in cells for row in cell])[0][name]
    cells[spoilt] = failed(name, "timeout", f"i{spoilt // 3}")
    assert before <= ranks([row for cell in cells for row in cell])[0][name] == 3


def test_a_liar_is_behind_one_that_only_times_out():
    liar = timed("liar", 1, "x") + timed("liar", 1, "y") + failed("liar", "wrong", "z")
    slow = timed("slow", 9, "x") + failed("slow", "timeout", "y") + failed("slow", "timeout", "z")
    assert ranks(liar + slow) == [{"slow": 1, "liar": 2}]


def test_solvers_within_noise_share_a_rank():
    rows = timed("a", 1, noise=0.2) + timed("b", 1.03, noise=0.2) + timed("c", 9)
    assert ranks(rows) == [{"a": 1, "b": 1, "c": 3}]


def test_solvers_are_ranked_through_common_rivals_and_otherwise_apart():
    rows = timed("c", 4, "x") + timed("b", 2, "x") + timed("b", 90, "y") + timed("a", 30, "y")
    assert ranks(rows + timed("d", 1, "z")) == [{"a": 1, "b": 2, "c": 3}, {"d": 1}]


def test_one_that_remembers_is_not_ranked_on_any_case():
    cheat = timed("cheat", 1e-6, "x", remembers=True) + timed("cheat", 1e-6, "y")
    assert ranks(cheat + timed("a", 1, "x") + timed("a", 1, "y")) == [{"a": 1}]


def test_games_are_ranked_by_results_before_time():
    good = timed("good", 9, figures={"wins": 90, "draws": 10, "losses": 0})
    hasty = timed("hasty", 1, figures={"wins": 40, "draws": 10, "losses": 50})
    assert ranks(hasty + good) == [{"good": 1, "hasty": 2}]


def test_a_profile_ends_at_the_success_rate():
    rows = (
        timed("a", 1, "x") + timed("b", 3, "x") + failed("a", "timeout", "y") + timed("b", 1, "y")
    )
    shares = profile(cases(rows_of(rows))).groupby("solver")["share"]
    assert (shares.first().to_dict(), shares.last().to_dict()) == (
        {"a": 0.5, "b": 0.5},
        {"a": 0.5, "b": 1},
    )


def test_one_that_never_answers_shares_no_rank_with_one_that_does():
    rows = timed("some", 1, "x") + failed("some", "gave-up", "y") + failed("none", "timeout", "y")
    assert ranks(rows) == [{"some": 1, "none": 2}]


def tossed(name, outcomes, seconds=1, instance="small", **facts):
    """A solver that answers the seeds that are marked with 1."""
    return [
        row
        for seed, heads in enumerate(outcomes)
        for row in timed(
            name,
            seconds,
            instance,
            seed=seed,
            samples=1,
            status="solved" if heads else "gave-up",
            **facts,
        )
    ]


@pytest.mark.parametrize("seeds", [1, 2, 3, 4, 6])
def test_equal_coin_tossers_get_a_winner_at_most_once_in_twenty(seeds):
    chance = 0
    for a, b in itertools.combinations(range(seeds + 1), 2):
        rows = tossed("a", [n < a for n in range(seeds)], random=True)
        rows += tossed("b", [n < b for n in range(seeds)], random=True)
        if ranks(rows) != [{"a": 1, "b": 1}]:
            chance += 2 * math.comb(seeds, a) * math.comb(seeds, b) / 4**seeds
    assert chance <= 0.05


def test_a_real_difference_in_success_is_called():
    rows = tossed("steady", [1] * 12, 9, random=True) + tossed("flaky", [0, 1] * 6, random=True)
    assert ranks(rows) == [{"steady": 1, "flaky": 2}]
    assert ranks(tossed("a", [1], random=True) + failed("b", "timeout")) == [{"a": 1, "b": 2}]
    assert ranks(tossed("a", [1]) + tossed("b", [0], random=True)) == [{"a": 1, "b": 2}]


def test_luck_is_seen_without_being_declared():
    assert ranks(tossed("a", [1, 1, 0]) + tossed("b", [0, 1, 0])) == [{"a": 1, "b": 1}]


def test_speed_settles_a_doubtful_lead_in_success_but_never_reverses_it():
    flaky = tossed("flaky", [1, 1, 0])
    assert ranks(tossed("steady", [1, 1, 1], 0.1) + flaky) == [{"steady": 1, "flaky": 2}]
    assert ranks(tossed("steady", [1, 1, 1], 10) + flaky) == [{"steady": 1, "flaky": 1}]


def test_one_that_answers_nothing_is_behind_one_that_is_sometimes_right():
    idle = failed("idle", "gave-up", "x") + failed("idle", "gave-up", "y")
    erring = timed("erring", 1, "x") + failed("erring", "wrong", "y")
    assert ranks(idle + erring) == [{"erring": 1, "idle": 2}]
    assert ranks(tossed("idle", [0] * 3) + tossed("some", [0, 1, 0])) == [{"some": 1, "idle": 2}]


def test_an_unverified_answer_wins_nothing():
    right = {"answer": "16", "verified": "published"}
    guess = timed("guess", 2, "easy", **right) + timed("guess", 1e-6, "hard", answer="12345")
    honest = timed("honest", 1, "easy", **right) + failed("honest", "timeout", "hard")
    assert ranks(guess + honest) == [{"honest": 1, "guess": 2}]


def costing(name, seconds, costs, instance="small", **facts):
    return [
        row
        for seed, cost in enumerate(costs)
        for row in timed(name, seconds, instance, seed=seed, figures={"cost": cost}, **facts)
    ]


@pytest.mark.parametrize("best", [100, 0, -100])
def test_success_then_cost_then_time(best):
    rows = costing("exact", 9, [best] * 2) + costing("quick", 3, [best] * 2)
    rows += costing("greedy", 1, [best + 1] * 2) + failed("idle", "timeout")
    assert ranks(rows) == [{"quick": 1, "exact": 2, "greedy": 3, "idle": 4}]


def test_instances_weigh_alike_whatever_their_costs():
    rows = costing("a", 1, [10], "x") + costing("b", 1, [20], "x")
    rows += costing("a", 1, [1050], "y") + costing("b", 1, [1000], "y")
    assert ranks(rows) == [{"a": 1, "b": 2}]


def test_random_solvers_costs_need_more_than_luck():
    a = costing("a", 1, [100, 220, 290] * 2, random=True)
    assert ranks(a + costing("b", 1, [110, 200, 330] * 2, random=True)) == [{"a": 1, "b": 1}]
    assert ranks(a + costing("b", 1, [130, 252, 321] * 2, random=True)) == [{"a": 1, "b": 2}]


def test_a_rival_that_the_leader_never_met_makes_no_winner():
    rows = timed("a", 1, "x", samples=1) + timed("b", 1.2, "x", samples=1)
    rows += timed("c", 1, "y", samples=1) + timed("b", 1.1, "y", samples=1)
    assert ranks(rows) == [{"a": 1, "b": 1, "c": 1}]
