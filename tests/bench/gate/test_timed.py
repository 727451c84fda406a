import contextlib
import math

import pytest

from solverlab.bench.gate import timed
from solverlab.bench.gate.evidence import Reading
from solverlab.bench.gate.finding import Finding


def time_one_case(monkeypatch, ratios, scatter=0.01):
    """The verdict and the readings taken, when each measuring scatters around the next ratio."""
    to_come, taken, middle = list(ratios), [], None

    def read(finding, runners, pair):
        nonlocal middle
        if pair == 0:
            middle = to_come.pop(0)
        taken.append(Reading(math.log(middle + (pair % 3 - 1) * scatter), 0.0))
        return taken[-1]

    monkeypatch.setattr(timed, "_read", read)
    monkeypatch.setattr(timed, "fresh_pair", lambda old, new: contextlib.nullcontext())
    finding = Finding({"task": "count", "instance": "5x5", "solver": "recursive"})
    timed.time_cases([finding], None, None, 0.02, lambda *progress: None)
    assert not to_come
    return finding.verdict, len(taken)


@pytest.mark.parametrize(
    ("ratios", "verdict", "readings"),
    [
        ([1.0], "same", 5),
        ([1.05, 1.05], "slower", 10),
        ([1.05, 1.0], "same", 10),
        ([1.023, 1.023, 1.013], "same", 22),
        ([1.023, 1.023, 1.05], "slower", 22),
        ([1.023, 1.023, 1.023, 1.023], "slower", 41),
    ],
)
def test_an_alarm_near_the_threshold_has_to_repeat_more_often(
    monkeypatch, ratios, verdict, readings
):
    assert time_one_case(monkeypatch, ratios) == (verdict, readings)


@pytest.mark.parametrize(("ratio", "readings"), [(1.0, 12), (1.08, 16)])
def test_an_unsure_case_gets_more_readings_when_it_looks_slower(monkeypatch, ratio, readings):
    assert time_one_case(monkeypatch, [ratio], scatter=0.2) == ("unsure", readings)
