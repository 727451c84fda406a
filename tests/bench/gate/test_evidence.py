import math
import random

import pytest

from solverlab.bench.gate import evidence
from solverlab.bench.gate.evidence import Reading
from solverlab.bench.gate.finding import Checked, Finding


def verdict(cpu, wall=None, cases=10):
    readings = [Reading(math.log(c), math.log(w)) for c, w in zip(cpu, wall or cpu, strict=True)]
    return evidence.judge(readings, 0.02, cases).verdict


@pytest.mark.parametrize(
    ("ratios", "expected"),
    [
        ([1.05, 1.04, 1.06, 1.05, 1.05], "slower"),
        ([0.95, 0.94, 0.96, 0.95, 0.95], "faster"),
        ([1.0, 1.005, 0.995, 1.0, 1.0], "same"),
        ([1.01, 1.011, 1.009, 1.01, 1.01], "same"),  # real, but under the threshold
        ([1.05, 1.04, 1.06, 1.05, 1.05, 0.8], "slower"),  # one wild reading hides nothing
        ([1.0, 1.005, 0.995, 1.0, 1.0, 1.3], "same"),
        ([0.96, 1.0, 0.98, 0.96, 1.0], "same"),  # wide, but no slower
        ([0.9, 1.1, 1.0, 0.95, 1.05], "unsure"),
        ([0.9, 1.2, 1.0, 1.15, 1.05], "unsure"),
    ],
)
def test_verdicts(ratios, expected):
    assert verdict(ratios) == expected


@pytest.mark.parametrize(("middle", "marginal"), [(1.025, True), (1.05, False)])
def test_a_slowdown_near_the_threshold_is_marginal(middle, marginal):
    readings = [Reading(math.log(middle + step / 200), 0.0) for step in range(-2, 3)]
    found = evidence.judge(readings, 0.02, 10)
    assert (found.verdict, found.marginal) == ("slower", marginal)


def test_a_sleep_shows_in_wall_time_alone():
    assert verdict([1.0, 1.001, 1.0, 0.999, 1.0], [1.5, 1.51, 1.49, 1.5, 1.5]) == "slower"


def test_more_cases_ask_for_more_evidence():
    ratios = [1.01, 1.05, 1.03, 1.02, 1.04]
    assert (verdict(ratios, cases=1), verdict(ratios, cases=1000)) == ("slower", "unsure")


@pytest.mark.parametrize("count", [5, 6, 12, 16])
def test_an_interval_covers_the_truth_as_often_as_it_says(count):
    noise = random.Random(1)
    draws = ([noise.gauss() for _ in range(count)] for _ in range(4000))
    intervals = [evidence.interval(values, 0.025, evidence.TRIM) for values in draws]
    assert 0.94 < sum(low < 0 < high for _, low, high in intervals) / 4000 < 0.96


@pytest.mark.parametrize(
    ("verdicts", "passes", "passes_strictly"),
    [
        ("same faster added", True, True),
        ("same unsure", True, False),
        ("unsure unsure", False, False),
        ("added", False, False),
        ("same slower", False, False),
        ("same removed", False, False),
        ("same broken", False, False),
        ("same larger", False, False),
    ],
)
def test_what_passes(verdicts, passes, passes_strictly):
    checked = Checked("", 0.02, [Finding({}, verdict) for verdict in verdicts.split()], [])
    assert [checked.failure(strict) is None for strict in (False, True)] == [
        passes,
        passes_strictly,
    ]


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [("added", 2), ("unsure added", 2), ("unsure broken", 1), ("added removed", 1), ("same", 0)],
)
def test_judging_nothing_is_not_a_failure(verdicts, status):
    checked = Checked("", 0.02, [Finding({}, verdict) for verdict in verdicts.split()], [])
    assert checked.status(strict=False) == status


def test_unbuilt_native_sources_fail_only_a_strict_check():
    checked = Checked("", 0.02, [Finding({}, "same")], [], unbuilt=True)
    assert [checked.status(strict) for strict in (False, True)] == [0, 1]
