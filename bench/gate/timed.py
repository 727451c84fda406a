"""The timed layer: both sides in random order, in one fresh pair of workers after another."""

import contextlib
import math
import random
from collections.abc import Callable, Iterator, Sequence

import psutil

from . import evidence
from .evidence import Judgement, Reading
from .finding import Finding
from .side import Runner, Side, fresh_pair

FEWEST_PAIRS = 5  # of workers; a case that is still in doubt gets more, one at a time
ENOUGH_PAIRS = 12
MOST_PAIRS = 16  # for a case that is unsure with its estimate past the threshold
MOST_CONFIRMATIONS = 3  # noise can lift a real 1.5% over a threshold of 2% twice, but seldom more
SAMPLE_SECONDS = 0.002
READING_SECONDS = 0.075  # of samples, for one case in one pair of workers
FEWEST_SAMPLES = 4  # of each side in a reading

Show = Callable[[str, int, int | None], None]


def time_cases(findings: list[Finding], old: Side, new: Side, threshold: float, show: Show) -> None:
    """Give each finding its ratio and, unless it has one, its verdict."""

    def measure(which: list[Finding], confirming: bool) -> dict[Finding, Judgement]:
        doing = "confirming" if confirming else "timing"
        readings: dict[Finding, list[Reading]] = {finding: [] for finding in which}
        judged: dict[Finding, Judgement] = {}
        for pair in range(MOST_PAIRS):
            if not readings:
                break
            with fresh_pair(old, new) as runners:
                for finding in random.sample(list(readings), len(readings)):
                    show(f"{doing} {finding.name}", pair, MOST_PAIRS)
                    if reading := _read(finding, runners, pair):
                        readings[finding].append(reading)
                    else:
                        del readings[finding]
            for finding in list(readings) if pair + 1 >= FEWEST_PAIRS else []:
                judged[finding] = found = evidence.judge(
                    readings[finding], threshold, len(findings)
                )
                if finding.verdict or pair + 1 >= _pairs_wanted(found, threshold, confirming):
                    del readings[finding]
        return judged

    latest = measure(findings, confirming=False)
    suspects = [f for f, found in latest.items() if found.verdict == "slower" and not f.verdict]
    unproved = suspects
    for _ in range(MOST_CONFIRMATIONS):
        latest |= measure(unproved, confirming=True)
        unproved = [f for f in unproved if latest[f].marginal and not f.verdict]
    for finding, found in latest.items():
        finding.ratio, finding.low, finding.high = map(math.exp, found.interval)
        finding.decide(found.verdict, _why(found, finding in suspects))


def _pairs_wanted(found: Judgement, threshold: float, confirming: bool) -> int:
    if found.verdict == "unsure":
        return MOST_PAIRS if found.interval.middle > math.log1p(threshold) else ENOUGH_PAIRS
    return ENOUGH_PAIRS if confirming and found.marginal else FEWEST_PAIRS


def _why(found: Judgement, suspected: bool) -> str:
    if found.verdict == "slower":
        return "by wall time, not CPU time: a new wait, or a lost thread" if found.by_wall else ""
    if suspected:
        return "slower at first, but not with new workers"
    return "the interval is too wide" if found.verdict == "unsure" else ""


def _read(finding: Finding, runners: tuple[Runner, Runner], pair: int) -> Reading | None:
    """One reading, or None after deciding the case because a solve failed."""
    seed = finding.timed_seeds[pair % len(finding.timed_seeds)]
    times: dict[Runner, list[tuple[float, float]]] = {runner: [] for runner in runners}
    warm_ups = [runner.solve(finding.case, seed) for runner in random.sample(runners, 2)]
    spent_seconds = 0.0
    with _on_one_core([] if any(outcome.threaded for outcome in warm_ups) else runners):
        while spent_seconds < READING_SECONDS or len(times[runners[0]]) < FEWEST_SAMPLES:
            for runner in random.sample(runners, 2):
                outcome = runner.solve(finding.case, seed, SAMPLE_SECONDS)
                if outcome.status not in ("solved", "impossible", "gave-up"):
                    note = f"{outcome.status} on a repeat in {runner.side.name} {outcome.message}"
                    finding.decide("broken" if runner is runners[1] else "unsure", note.strip())
                    return None
                times[runner].append((outcome.cpu_seconds, outcome.seconds))
                # By wall time too, or a solver that sleeps would be sampled for ever.
                batch_seconds = max(outcome.cpu_seconds, outcome.seconds / 4) * outcome.iterations
                spent_seconds += max(batch_seconds, SAMPLE_SECONDS / 2)
                finding.sampling_seconds += outcome.cpu_seconds * outcome.iterations
    return evidence.read(*times.values())


@contextlib.contextmanager
def _on_one_core(runners: Sequence[Runner]) -> Iterator[None]:
    """Cores differ from moment to moment, so both sides take the same one where the system can."""
    if not hasattr(psutil.Process, "cpu_affinity"):
        yield
        return
    allowed = psutil.Process().cpu_affinity()
    processes = [runner.worker.usage for runner in runners]
    _pin(processes, [random.choice(allowed)])
    try:
        yield
    finally:
        _pin(processes, allowed)


def _pin(processes: list[psutil.Process], cores: list[int]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.cpu_affinity(cores)
