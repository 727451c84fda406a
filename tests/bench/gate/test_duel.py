"""How times become a verdict, on a pool that only pretends to solve."""

import math
import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from solverlab.bench.analysis.comparison import total_log_ratio
from solverlab.bench.gate import duel
from solverlab.bench.gate.finding import Checked, Finding
from solverlab.bench.gate.options import Options
from solverlab.bench.sampling.outcome import Outcome
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.sampler import Sampler, Trial
from solverlab.bench.sampling.sessions import Sessions
from solverlab.bench.sampling.source import Source


@dataclass(frozen=True)
class Side:
    name: str
    python = ""

    @property
    def source(self):
        return Source(tenant=self.name)


class Pretended(WorkerPool):
    """`seconds(is_new, seed, sets, is_first)` gives a call's time, or its CPU and wall time."""

    def __init__(self, seconds):
        super().__init__()
        self.seconds, self.sets = seconds, 0

    def reserve(self, sources):
        pass

    def retire(self, *sources):
        self.sets += not sources

    def sample(self, source, request):
        is_first = "min_seconds" not in request
        found = self.seconds(source.tenant == "new", request["seed"], self.sets, is_first)
        cpu, wall = found if isinstance(found, tuple) else (found, found)
        return Outcome(status="solved", seconds=wall, cpu_seconds=cpu, verified="published")


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(duel.remembering, "remembers", lambda *_: False)

    def run(seconds, seeds=1, company=duel.SMALL_SUITE, change=lambda _: None):
        monkeypatch.setattr(duel, "SMALL_SUITE", duel.SMALL_SUITE // company)
        pool, sides = Pretended(seconds), (Side("old"), Side("new"))
        sampler = Sampler(pool, Sessions(pool, apart=False), fresh=True)
        finding = Finding({"task": "a", "instance": "b", "solver": "c", "seeds": range(seeds)})
        requests = {side: {} for side in sides}
        race = duel.Duel(finding, sides, requests, sampler, Options(Path()), 1, confirm=True)
        change(race)
        sampler.run([race])
        return finding, pool.sets

    monkeypatch.setattr(duel, "SMALL_SUITE", duel.SMALL_SUITE)
    return run


def scattered(ratios, scatter):
    """Each measuring lies around the next ratio. Returns the times, and what moves them on."""
    to_come, now = list(ratios), []

    def seconds(is_new, seed, sets, is_first):
        middle = now[-1] if now else to_come[0]
        return 0.01 * (middle + scatter * (sets % 3 - 1) if is_new else 1)

    def follow(race):
        measure = race._measure
        race._measure = lambda pairs: (now.append(to_come.pop(0)), measure(pairs))[1]

    return seconds, follow, to_come


@pytest.mark.parametrize(
    ("ratios", "verdict", "sets"),
    [
        ([1.0], "same", 3),
        ([1.05, 1.05], "slower", 7),
        ([1.05, 1.0], "same", 15),
        ([1.021, 1.021, 1.013], "same", 27),
        ([1.021, 1.021, 1.05], "slower", 19),
        ([1.021, 1.021, 1.021, 1.021], "slower", 40),
    ],
)
def test_an_alarm_near_the_threshold_has_to_repeat_more_often(run, ratios, verdict, sets):
    seconds, follow, to_come = scattered(ratios, 0.005)
    finding, taken = run(seconds, change=follow)
    assert (finding.verdict, taken, to_come) == (verdict, sets, [])


@pytest.mark.parametrize(
    ("ratio", "scatter", "sets", "is_unjudged"), [(1.0, 0.07, 12, False), (1.08, 0.5, 64, True)]
)
def test_an_unsure_case_gets_more_sets_when_it_looks_slower(run, ratio, scatter, sets, is_unjudged):
    finding, taken = run(scattered([ratio], scatter)[0])
    assert (finding.verdict, taken, finding.is_unjudged) == ("unsure", sets, is_unjudged)


def test_a_lone_case_has_time_for_the_sets_that_settle_it(run):
    assert run(scattered([1.0], 0.05)[0], company=1)[0].verdict == "same"
    assert run(scattered([1.0], 0.05)[0])[0].verdict == "unsure"


@pytest.mark.parametrize(("seeds", "slow", "ratio"), [(3, [1], 22 / 3), (10, range(5, 10), 10.5)])
def test_every_seed_is_timed(run, seeds, slow, ratio):
    found, _ = run(lambda is_new, seed, *_: 0.02 if is_new and seed in slow else 0.001, seeds)
    assert (found.verdict, found.ratio) == ("slower", pytest.approx(ratio))
    assert (found.old_seconds, found.new_seconds) == pytest.approx(
        (seeds / 1e3, ratio * seeds / 1e3)
    )


def test_a_quick_seed_cannot_hide_in_the_total(run):
    found, _ = run(lambda is_new, seed, *_: [1.0, 2e-4 if is_new else 1e-5][seed], 2)
    assert (found.verdict, found.ratio) == ("slower", pytest.approx(20))
    assert "on seed 1" in found.note


def test_seeds_that_differ_alike_on_both_sides_are_no_noise(run):
    assert run(lambda _, seed, *__: [0.1, 0.001, 0.02][seed], 3)[0].verdict == "same"


@pytest.mark.parametrize(
    ("cpu", "wall", "verdict", "note"),
    [(1, 1.5, "slower", "CPU time is 1.00×"), (8, 0.5, "faster", "CPU time is 8.00×")],
)
def test_where_the_clocks_part_wall_time_decides(run, cpu, wall, verdict, note):
    found, _ = run(lambda is_new, *_: (cpu / 100, wall / 100) if is_new else 0.01)
    assert (found.verdict, found.ratio) == (verdict, pytest.approx(wall))
    assert note in found.note


@pytest.mark.parametrize(
    ("first", "scatter", "verdict"), [(1.3, 0, "slower"), (1.08, 0, "faster"), (1.2, 0.6, "faster")]
)
def test_a_first_call_fails_when_it_is_clearly_slower_by_a_tenth(run, first, scatter, verdict):
    def seconds(is_new, seed, sets, is_first):
        return 0.01 * ((first + scatter * (sets % 3 - 1) if is_first else 1e-3) if is_new else 1)

    assert run(seconds)[0].verdict == verdict


def verdict_of(ratios, cases=10):
    pairs = []
    for worker, ratio in enumerate(ratios):
        pairs.append(pair := [Trial(side, Source(), {}, 0, worker) for side in "ab"])
        for trial, seconds in zip(pair, (1.0, ratio), strict=True):
            trial.first = trial.samples[0] = Outcome(
                status="solved", seconds=seconds, cpu_seconds=seconds
            )
    return duel.judge(pairs, 0.02, cases)[0].verdict


@pytest.mark.parametrize(
    ("ratios", "expected"),
    [
        ([1.05, 1.04, 1.06, 1.05, 1.05], "slower"),
        ([0.95, 0.94, 0.96, 0.95, 0.95], "faster"),
        ([1.0, 1.005, 0.995, 1.0, 1.0], "same"),
        ([1.01, 1.011, 1.009, 1.01, 1.01], "same"),  # real, but under the threshold
        ([1.05, 1.04, 1.06, 1.05, 1.05, 1.05, 1.04, 0.8], "slower"),  # a wild reading hides nothing
        ([1.0, 1.005, 0.995, 1.0, 1.0, 1.0, 1.0, 1.3], "same"),
        ([0.96, 1.0, 0.98, 0.96, 1.0], "same"),  # wide, but no slower
        ([0.9, 1.1, 1.0, 0.95, 1.05], "unsure"),
        ([0.9, 1.2, 1.0, 1.15, 1.05], "unsure"),
    ],
)
def test_verdicts(ratios, expected):
    assert verdict_of(ratios) == expected


def test_more_cases_ask_for_more_evidence():
    ratios = [1.01, 1.05, 1.03, 1.02, 1.04]
    assert (verdict_of(ratios, cases=1), verdict_of(ratios, cases=1000)) == ("slower", "unsure")


@pytest.mark.parametrize("count", [3, 5, 12])
def test_an_interval_covers_the_truth_as_often_as_it_says(count):
    noise, old = random.Random(1), {(0, worker, 0): 1.0 for worker in range(count)}
    draws = ({turn: math.exp(noise.gauss() / 10) for turn in old} for _ in range(500))
    covered = sum(low < 0 < high for _, low, high in (total_log_ratio(new, old) for new in draws))
    assert 0.94 < covered / 500 < 0.995


def outcome(verdicts, **more):
    """`doubtful` is an `unsure` that rules out harm."""
    case = {"task": "a", "instance": "b", "solver": "c"}
    findings = [
        Finding(case, "unsure", ratio=1, high=1.09) if each == "doubtful" else Finding(case, each)
        for each in verdicts.split()
    ]
    checked = Checked("", 0.02, findings, [], **more)
    return [checked.status(strict) for strict in (False, True)]


@pytest.mark.parametrize(
    ("verdicts", "statuses"),
    [
        ("same faster added", [0, 0]),
        ("same doubtful", [0, 1]),
        ("same unsure", [2, 2]),
        ("unsure added", [2, 2]),
        ("added", [2, 2]),
        ("unsure broken", [1, 1]),
        ("added removed", [1, 1]),
        ("same slower", [1, 1]),
        ("same larger", [1, 1]),
    ],
)
def test_what_passes(verdicts, statuses):
    assert outcome(verdicts) == statuses


def test_unbuilt_native_sources_fail_only_a_strict_check():
    assert outcome("same", unbuilt=True) == [0, 1]


@pytest.mark.parametrize(
    ("pace", "verdict", "sets"),
    [
        (lambda sets: 1.0, "same", 3),
        (lambda sets: 0.99, "same", 3),
        (lambda sets: 0.8, "broken", 7),
        (lambda sets: 0.8 if sets < 4 else 1.0, "same", 5),
    ],
)
def test_a_solver_that_runs_to_its_limit_is_judged_by_its_cost(run, pace, verdict, sets):
    def searching(race):
        def sample(source, _):
            steps = round(1000 * (pace(pool.sets) if source.tenant == "new" else 1))
            curve = [(step / steps, -step) for step in range(steps + 1)]
            found = {"curve": curve, "figures": {"cost": -steps}, "nodes": 2000 - steps}
            return Outcome(status="solved", seconds=1, cpu_seconds=1, at_limit=True, **found)

        pool = race._sampler.pool
        pool.sample = sample

    finding, taken = run(None, change=searching)
    assert (finding.verdict, taken) == (verdict, sets)
