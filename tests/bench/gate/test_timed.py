import contextlib
import itertools
import math
import random
from dataclasses import dataclass

import psutil
import pytest

from solverlab.bench.gate import timed
from solverlab.bench.gate.evidence import Reading
from solverlab.bench.gate.finding import Finding
from solverlab.bench.worker.pool import WorkerPool
from solverlab.bench.worker.protocol import Outcome


@dataclass(frozen=True)
class Side:
    name: str
    hash_seed: int = 0

    def request(self, case, seed):
        return case | {"seed": seed, "time_limit": 1, "memory_bytes": 2**20}


def time_one_case(monkeypatch, ratios, scatter=0.01, among=timed.SMALL_SUITE):
    """The verdict and the readings taken, when each measuring scatters around the next ratio."""
    to_come, taken, values, measure = list(ratios), [], None, timed._measure

    def measure_next(findings, *arguments, **options):
        nonlocal values
        if findings:
            middle = to_come.pop(0)
            values = itertools.cycle([middle - scatter, middle, middle + scatter])
        return measure(findings, *arguments, **options)

    def read(*_):
        taken.append(Reading(math.log(next(values)), 0.0))
        return taken[-1]

    monkeypatch.setattr(timed, "SMALL_SUITE", timed.SMALL_SUITE // among)
    monkeypatch.setattr(timed, "_measure", measure_next)
    monkeypatch.setattr(timed, "_read", read)
    monkeypatch.setattr(timed, "fresh_pair", lambda old, new: contextlib.nullcontext())
    finding = Finding({"task": "count", "instance": "5x5", "solver": "recursive"}, timed_seeds=[0])
    timed.time_cases([finding], Side("old"), Side("new"), lambda *progress: None)
    assert not to_come
    return finding.verdict, len(taken)


@pytest.mark.parametrize(
    ("ratios", "verdict", "readings"),
    [
        ([1.0], "same", 5),
        ([1.05, 1.05], "slower", 10),
        ([1.05, 1.0], "same", 17),
        ([1.023, 1.023, 1.013], "same", 29),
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


def test_a_lone_case_has_time_for_the_readings_that_settle_it(monkeypatch):
    with monkeypatch.context() as patch:
        assert time_one_case(patch, [1.0], scatter=0.04)[0] == "unsure"
    assert time_one_case(monkeypatch, [1.0], scatter=0.04, among=1)[0] == "same"


class FakeWorker:
    """Its solves take the seconds that it is told, on a CPU clock with the given step."""

    closed, usage = False, psutil.Process()

    def __init__(self, seconds_of, tick):
        self.seconds_of, self.tick, self.noise = seconds_of, tick, random.Random(1)

    def solve(self, request):
        seconds = self.seconds_of(request["seed"]) * self.noise.uniform(0.99, 1.01)
        read = round(seconds / self.tick) * self.tick
        return Outcome(status="solved", seconds=seconds, cpu_seconds=read, cpu_tick=self.tick)

    def close(self):
        pass

    dismiss = close


def time_fakes(monkeypatch, old, new, seeds, tick=1e-9):
    solves = {"old": old, "new": new}
    monkeypatch.setattr(Side, "start", lambda side: FakeWorker(solves[side.name], tick), False)
    monkeypatch.setattr(Side, "load", lambda *_: {}, False)
    monkeypatch.setattr(timed, "fresh_pair", lambda *_: WorkerPool())
    monkeypatch.setattr(timed, "on_one_core", contextlib.nullcontext)
    finding = Finding({"task": "a", "instance": "b", "solver": "c"}, timed_seeds=[*range(seeds)])
    timed.time_cases([finding], Side("old"), Side("new"), lambda *progress: None)
    return finding


@pytest.mark.parametrize(("seeds", "slow", "ratio"), [(3, [1], 22 / 3), (10, range(5, 10), 10.5)])
def test_every_seed_is_timed(monkeypatch, seeds, slow, ratio):
    found = time_fakes(monkeypatch, lambda _: 0.001, lambda s: 0.02 if s in slow else 0.001, seeds)
    assert (found.verdict, found.ratio) == ("slower", pytest.approx(ratio, rel=0.01))


def test_a_quick_seed_cannot_hide_in_the_total(monkeypatch):
    found = time_fakes(monkeypatch, [1.0, 1e-5].__getitem__, [1.0, 2e-4].__getitem__, 2)
    assert (found.verdict, found.ratio) == ("slower", pytest.approx(20, rel=0.01))
    assert "on seed 1" in found.note


def test_seeds_that_differ_alike_on_both_sides_are_no_noise(monkeypatch):
    seconds = [0.1, 0.001, 0.02].__getitem__
    assert time_fakes(monkeypatch, seconds, seconds, 3).verdict == "same"


def test_a_cpu_clock_that_ticks_every_15_6_ms_hides_nothing(monkeypatch):
    found = time_fakes(monkeypatch, lambda _: 0.002, lambda _: 0.00214, 1, tick=0.0156)
    assert (found.verdict, found.ratio) == ("slower", pytest.approx(1.07, rel=0.01))
