import math
import random

import pytest

from solverlab.bench.analysis import comparison
from solverlab.bench.analysis.cases import cases
from solverlab.bench.analysis.ranking import standings
from tests.made_up import in_turns, rows_of


def sampled(chance, work, most_sets=12, rounds=6, by_seed=(1, 1, 1)):
    """Two rivals on a busy machine, for as long as the sampler would go on."""
    a, b = {}, {}
    for worker in range(most_sets):
        seed = worker % 3
        biases = [chance.gauss(0, 0.03 if chance.random() < 0.05 else 0.0075) for _ in "ab"]
        for turn in range(worker * rounds, (worker + 1) * rounds):
            drift = chance.gauss(0, 0.2)
            for times, bias, share in zip((a, b), biases, (work * by_seed[seed], 1), strict=True):
                upset = chance.expovariate(3) * (chance.random() < 0.08)
                times[seed, worker, turn] = share * math.exp(
                    drift + bias + upset + chance.gauss(0, 0.03)
                )
        if worker >= 2 and not comparison.is_close(a, b):
            break
    return a, b


def test_equal_rivals_seldom_get_a_winner_and_five_percent_is_found():
    chance = random.Random(1)
    equal, heavier = (
        [comparison.log_ratio(*sampled(chance, w)) for _ in range(100)] for w in (1, 1.05)
    )
    assert sum(map(comparison.is_clear, equal)) <= 5
    assert sum(comparison.is_clear(ratio) and ratio.middle > 0 for ratio in heavier) >= 90


@pytest.mark.parametrize(("work", "by_seed"), [(3, (1, 1, 1)), (1, (0.3, 1, 4))])
def test_sampling_stops_where_more_would_change_nothing(work, by_seed):
    a, _ = sampled(random.Random(1), work, by_seed=by_seed)
    assert len({worker for _, worker, _ in a}) <= 6


def ratio(rows, solver="b"):
    [field] = standings(cases(rows_of(rows)))
    return field.set_index("solver").loc[solver]


@pytest.mark.parametrize("numbered", [True, False], ids=["format 2", "version 1"])
def test_the_report_pairs_rounds_so_that_drift_cancels(numbered):
    second = ratio(in_turns({"a": 1, "b": 1.11}, numbered=numbered))
    assert second["rank"] == 2
    assert 1.08 < second["low"] < 1.11 < second["high"] < 1.14


def test_the_report_and_the_sampler_agree():
    rows = in_turns({"a": 1, "b": 1.2}, bias=0.02)
    a, b = ({(r.seed, r.worker, r.round): r.seconds for r in rows if r.solver == s} for s in "ab")
    expected = [math.exp(each) for each in comparison.log_ratio(b, a)]
    assert ratio(rows)[["ratio", "low", "high"]].tolist() == pytest.approx(expected, rel=1e-4)
    assert cases(rows_of(rows))["ratio"].tolist() == pytest.approx([1, expected[0]], rel=1e-4)


def test_a_bias_of_the_processes_does_not_average_out_over_rounds_or_cases():
    rows = []
    for instance in "stuvwxyz":
        rows += in_turns({"a": 1, "b": 1}, instance, sets=3, rounds=20)
    for row in rows:
        row.seconds *= (1.07, 1.02, 1.0)[row.worker] if row.solver == "b" else 1
    assert ratio(rows)["rank"] == 1


def test_batches_are_compared_through_their_shared_rival():
    rows = in_turns({"rival": 9, "a": 1}) + in_turns({"rival": 27, "b": 3 * 0.8}, first_round=100)
    second = ratio(rows, "a")  # the machine was three times as slow for the second batch
    assert (second["against"], second["rank"]) == ("b", 2)
    assert second["low"] < 1.25 < second["high"] < 1.35


def test_a_field_too_large_for_every_pair_ranks_alike(monkeypatch):
    rows = in_turns({f"s{n}": 1.15**n for n in range(6)})
    monkeypatch.setattr("solverlab.bench.analysis.duels.MAX_MEETINGS", 1)
    [field] = standings(cases(rows_of(rows)))
    assert field["rank"].tolist() == [1, 2, 3, 4, 5, 6]
