"""One case on both sides: its answers, nodes, costs and memory, and then its time.

docs/gate.md gives the method.
"""

import math
import random
import statistics
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from solverlab.solvers.interface import ANSWERED

from .. import text
from ..analysis.comparison import Times, total_log_ratio, verdict
from ..analysis.statistics import Interval
from ..sampling import remembering
from ..sampling.outcome import FINISHED, Message, Outcome
from ..sampling.sampler import (
    ENOUGH_BYTES,
    PEAK_INSTRUMENTS,
    Quota,
    Race,
    Sampler,
    Trial,
    Visit,
    highest_peak,
    times_of,
)
from ..sampling.sessions import NOT_PLAIN
from ..sampling.source import HASH_SEEDS
from . import callgrind, why
from .finding import Finding, rules_out_harm
from .options import Options
from .side import Side

FALSE_ALARM_RATE = 0.002  # of a whole check, however many cases it has
FIRST_CALL_THRESHOLD = 0.10
COLD_SECONDS = 5e-5  # two first calls may differ this much through cold caches alone
SEED_THRESHOLD = 0.50  # for one seed, which the case's total could hide

FEWEST_SETS, ENOUGH_SETS, MOST_SETS = 3, 12, 64  # of one measuring
SETS_AT_THE_LIMIT = 7  # in all of which a cost must be worse, where noise has a part in it
SPARE_SECONDS = 120.0  # for a measuring's sets past enough
MOST_CONFIRMATIONS = 3  # noise can lift a real 1.5% over a threshold of 2% twice, but seldom more
QUOTA = Quota(fewest=1, most=20, seconds=0.1, sample_seconds=0.002)  # of a side, over all seeds
SMALL_SUITE = 4  # fewer cases in doubt than this share out its time

NOTABLE_BYTES = 2**20  # a smaller rise in peak memory is never `larger`
NOTABLE_SHARE = 0.2  # without --memory-threshold, a rise past this is mentioned
CHEAP_SECONDS = 0.1  # without it, the peak of a longer call is not worth its time

GONE = "it was removed or renamed; restore it, or accept that by checking against a later commit"

Pair = tuple[Trial, Trial]  # the old side's and the new side's, on one seed in one set


class Judgement(NamedTuple):
    verdict: str
    ratio: Interval  # in logarithms
    seconds: tuple[float, float]
    note: str = ""
    threshold: float = 0.0  # that it was held against
    first_call: bool = False

    @property
    def is_past(self) -> bool:
        """Is it slower by more than the threshold, and not only slower?"""
        return self.verdict == "slower" and self.ratio.low > math.log1p(self.threshold)


class Duel(Race):
    timed = FINISHED

    def __init__(
        self,
        finding: Finding,
        sides: tuple[Side, Side],
        requests: dict[Side, Message],  # the old side has none for a case that it lacks
        sampler: Sampler,
        options: Options,
        cases: int,
        confirm: bool,
    ) -> None:
        self.finding, (self.old, self.new), self.doing = finding, sides, "checking"
        self._requests, self._sampler, self._options = requests, sampler, options
        self._cases, self._confirm = cases, confirm
        self._seeds: list[int] = list(finding.case["seeds"])  # then, those that both sides finish
        self._sets = 0
        self._peaks: dict[Side, dict[int, int]] = {self.old: {}, self.new: {}}  # least, by seed
        self._counted: Judgement | None = None
        self._is_suspected = self._remembers = False

    def visits(self) -> Iterator[Visit]:
        finding = self.finding
        if not (pairs := (yield from self._meet())):
            return
        if at_limit := any(trial.first.at_limit for pair in pairs for trial in pair):
            finding.remark("it runs to its time limit, so what it finds by then is compared")
        else:
            self._compare_nodes(pairs)
            if self._options.instructions:
                yield from self._count(pairs)
        self.doing = "timing"
        if not (found := (yield from self._measure(pairs))):
            return
        while at_limit and self._worse_cost(pairs) and self._sets < SETS_AT_THE_LIMIT:
            if not (more := (yield from self._meet())):
                return
            pairs += more
        if worse := self._worse_cost(pairs):
            finding.verdict = None  # this outranks more nodes
            finding.decide("broken", worse)
        if found.verdict == "slower" and not finding.verdict and found is not self._counted:
            self.doing, self._is_suspected = "confirming", True
            for _ in range(MOST_CONFIRMATIONS * self._confirm):
                if not (found := (yield from self._measure([]))):
                    return
                if found.verdict != "slower" or found.is_past:
                    break
        yield from self._compare_peaks()
        finding.ratio, finding.low, finding.high = map(math.exp, found.ratio)
        finding.old_seconds, finding.new_seconds = found.seconds
        if found.verdict != "slower" and self._is_suspected:
            finding.remark("slower at first, but not with new workers")
        finding.decide(found.verdict, found.note)
        if (
            finding.verdict == "slower"
            and self._confirm
            and "program" not in self._requests[self.new]
        ):
            self.doing, visit = "profiling", self._visit(why.QUOTA)
            if found.first_call or pairs[0][1].first.is_last:
                visit.first, visit.quota = why.REQUEST, Quota(0, 0)
            yield (visit := replace(visit, repeat=why.REQUEST))
            finding.why = why.grown(visit.trials, (self.old, self.new), found.seconds)

    # Sets

    def _visit(self, quota: Quota) -> Visit:
        hash_seed, self._sets = self._sets % HASH_SEEDS, self._sets + 1
        trials = [
            Trial(
                side,
                replace(side.source, hash_seed=hash_seed),
                request,
                seed,
                self._sets,
            )
            for seed in random.sample(self._seeds, len(self._seeds))
            for side, request in self._requests.items()
        ]
        return Visit(trials, quota)

    def goes_on(self, trial: Trial, failed: list[Trial]) -> bool:
        return not any(each.rival is self.new for each in failed)

    def _paired(self, visit: Visit) -> list[tuple[Trial | None, Trial]]:
        olds = {trial.seed: trial for trial in visit.trials if trial.rival is self.old}
        return [(olds.get(trial.seed), trial) for trial in visit.trials if trial.rival is self.new]

    def _meet(self) -> Generator[Visit, None, list[Pair]]:
        """A set of samples. Returns the seeds that can be timed; none if the case is decided."""
        is_first, seeds = not self._sets, len(self._seeds)
        spare = SMALL_SUITE if self._sets >= FEWEST_SETS else SMALL_SUITE // 2
        longer = max(1, spare // min(self._sampler.company or self._cases, self._cases))
        share = longer / seeds * (len(self._requests) > 1)
        visit = self._visit(replace(QUOTA, most=QUOTA.most * share, seconds=QUOTA.seconds * share))
        yield visit
        pairs, finding = self._paired(visit), self.finding
        for before, after in pairs:
            if fault := self._fault(before, after):
                finding.decide(*fault)
                return []
        if self._remembers:
            finding.decide("broken", "it remembers its answers, so a repeat times nothing")
            return []
        timed = [
            (before, after)
            for before, after in pairs
            if before and not (before.failure or after.failure)
            if before.first.status == after.first.status
        ]
        if is_first and timed:
            self._seeds = [after.seed for _, after in timed]
        elif len(timed) < seeds:
            finding.decide(*self._why_untimed(*next(p for p in pairs if p not in timed), is_first))
            return []
        return timed

    # What is exact

    def _fault(self, old: Trial | None, new: Trial) -> tuple[str, str] | None:
        before, after = old.outcome if old and not old.outcome.refused else None, new.outcome
        for each in filter(None, (before, after)):
            if each.message.startswith(NOT_PLAIN):
                return "unsure", each.message
        if after.status == "unsupported" and self.new.python:
            return "removed" if before and before.status != "unsupported" else "", after.message
        if after.status in ("wrong", "error"):
            is_old = before and before.status == after.status
            return "broken", f"{after.status}: {after.message}" + f"; so is {self.old.name}" * bool(
                is_old
            )
        if before is None:
            return None
        if before.status in ANSWERED and after.status not in ANSWERED:
            return "broken", f"it no longer finishes: {after.status} {after.message}".strip()
        if before.status == "gave-up" and after.status not in FINISHED:
            return "broken", f"it gave up before, and is now {after.status} {after.message}".strip()
        unchecked = (
            before.status in ANSWERED and after.verified == "none" and "cost" not in after.figures
        )
        if unchecked and (before.status, before.answer) != (after.status, after.answer):
            return (
                "broken",
                f"its answer changed from {before.answer or before.status} to {after.answer}",
            )
        return None

    def _why_untimed(self, old: Trial | None, new: Trial, is_first: bool) -> tuple[str, str]:
        after = new.outcome
        if old is None or (before := old.outcome).refused:
            return "added", ""
        if not is_first:
            return (
                "unsure",
                f"{before.status} on a repeat in {self.old.name} {before.message}".strip(),
            )
        if before.status == "error" or (
            self.old.python and before.status in ("wrong", "unsupported")
        ):
            return "added", f"it could not run before: {before.message}"
        if after.status in ANSWERED:
            return "faster", f"it was `{before.status}` and now answers"
        return "unsure", f"nothing to time: `{after.status}` {after.message}".strip()

    def _compare_nodes(self, pairs: list[Pair]) -> None:
        """A count that varies from call to call, as against the clock, tells nothing."""
        counts = [[{each.nodes for each in trial.outcomes} for trial in pair] for pair in pairs]
        steady = [(*old, *new) for old, new in counts if len(old) == len(new) == 1]
        if known := [pair for pair in steady if all(pair)]:
            finding = self.finding
            finding.old_nodes, finding.new_nodes = old, new = tuple(
                map(sum, zip(*known, strict=True))
            )
            if new > old * (1 + finding.threshold):
                finding.decide("slower", f"more nodes: {old:,} before, {new:,} now")

    def _worse_cost(self, pairs: list[Pair]) -> str:
        """It is worse only if in every set the new best is worse than the old worst. At a time
        limit, the old side has less time by the threshold."""
        totals: dict[int, tuple[float, float]] = {}
        for pair in pairs:
            old, new = (
                [_cost_of(o, share) for o in trial.outcomes if "cost" in o.figures]
                for trial, share in zip(pair, (1 / (1 + self.finding.threshold), 1), strict=True)
            )
            if old and new:
                before, after = totals.get(pair[0].worker, (0, 0))
                totals[pair[0].worker] = before + max(old), after + min(new)
        if totals and all(b > a and not math.isclose(a, b) for a, b in totals.values()):
            before, after = totals[min(totals)]
            return f"its cost is worse: {before:,.10g} before, {after:,.10g} now"
        return ""

    def examine(self, trial: Trial) -> None:
        if self.doing not in ("checking", "timing") or trial.first.status not in ANSWERED:
            return
        repeat_seconds = min(each.seconds for each in trial.outcomes)
        has_threshold = self._options.memory_threshold is not None
        peaks, is_first = self._peaks[trial.rival], trial.worker == 1
        is_wanted = has_threshold or (
            repeat_seconds < CHEAP_SECONDS and trial.seed == self._seeds[0]
        )
        if is_wanted and (
            is_first or (trial.worker <= FEWEST_SETS and self._rise() >= NOTABLE_BYTES)
        ):
            peak = highest_peak(self._sampler.peaks(trial, PEAK_INSTRUMENTS, ENOUGH_BYTES))
            if peak is not None:
                peaks[trial.seed] = min(peak, peaks.get(trial.seed, peak))  # a rise has to repeat
        # A project's cache is its own business, and its first call is timed.
        if is_first and trial.rival is self.new and not trial.source.tests and not self._remembers:
            spare, request = replace(trial.source, copy=-1), trial.request | {"seed": trial.seed}
            self._remembers = remembering.remembers(
                self._sampler.pool, spare, request, trial.first, repeat_seconds
            )

    def _highest_peaks(self) -> list[int]:
        """Of both sides, on the seeds for which both are known."""
        old, new = self._peaks.values()
        return [*map(max, zip(*((old[s], new[s]) for s in old.keys() & new.keys()), strict=True))]

    def _rise(self) -> int:
        old, new = self._highest_peaks() or (0, 0)
        return new - old

    def _compare_peaks(self) -> Iterator[Visit]:
        finding, threshold = self.finding, self._options.memory_threshold
        if threshold and not self._highest_peaks():  # a test may allow one call alone
            self.doing = "weighing"
            for instrument in PEAK_INSTRUMENTS:
                yield (visit := replace(self._visit(Quota(0, 0)), first={"instrument": instrument}))
                for trial in (trial for trial in visit.trials if not trial.failure):
                    own = self._peaks[trial.rival]
                    own[trial.seed] = max(own.get(trial.seed, 0), trial.first.peak_bytes or 0)
        if not (peaks := self._highest_peaks()):
            finding.remark("its peak memory could not be compared" if threshold else "")
            return
        old, new = peaks
        finding.memory_ratio = max(new, 1) / max(old, 1)
        finding.memory_moved = abs(new - old) >= NOTABLE_BYTES
        if finding.memory_moved and finding.memory_ratio > 1 + (threshold or NOTABLE_SHARE):
            rise = f"its peak memory rose from {text.byte_count(old)} to {text.byte_count(new)}"
            finding.remark(rise if threshold else f"{rise}, which --memory-threshold would fail")
            if threshold:
                finding.decide("larger")

    # Time

    def _measure(self, pairs: list[Pair]) -> Generator[Visit, None, Judgement | None]:
        """Add sets to these until their comparison is clear."""
        ends_at = time.monotonic() + SPARE_SECONDS
        while True:
            if (sets := len(pairs) // len(self._seeds)) >= FEWEST_SETS:
                found, is_open = judge(pairs, self.finding.threshold, self._cases, self._counted)
                most = self._sets_wanted(found, is_open)
                if sets >= most or (sets >= ENOUGH_SETS and time.monotonic() > ends_at):
                    return found
            if not (more := (yield from self._meet())):
                return None
            pairs += more

    def _sets_wanted(self, found: Judgement, is_open: bool) -> int:
        if self.finding.verdict or found.is_past:
            return FEWEST_SETS
        if found.verdict == "unsure" and found is not self._counted:
            looks_slower = found.ratio.middle > math.log1p(found.threshold)
            blocks = not rules_out_harm(math.exp(found.ratio.high), self.finding.threshold)
            is_cheap = self._sampler.company < SMALL_SUITE
            return MOST_SETS if looks_slower or blocks or is_cheap else ENOUGH_SETS
        return ENOUGH_SETS if is_open or self._is_suspected else FEWEST_SETS

    def _count(self, pairs: list[Pair]) -> Iterator[Visit]:
        """The least count of a seed is its work; the next least shows how far counts differ."""
        self.doing, visit = "counting", self._visit(Quota(callgrind.COUNTS, 0, sample_seconds=0))
        seconds = _seconds(times_of([*zip(*pairs, strict=True)])[0])
        visit.repeat = callgrind.request(self.new.beside("counts"), seconds[0] / len(pairs))
        for trial in visit.trials:
            trial.source = callgrind.wrapped(trial.source, self.new.beside("counts"))
            trial.request = trial.request | {"memory_bytes": trial.request["memory_bytes"] + 2**30}
        yield visit
        if cause := next(filter(None, map(callgrind.why_uncounted, visit.trials)), None):
            return self.finding.remark(f"timed, not counted: {cause}")
        counts = {
            (t.rival, t.seed): sorted(o.instructions for o in t.samples.values())
            for t in visit.trials
        }
        (before, before_next), (after, after_next) = (
            [sum(counts[side, seed][rank] for seed in self._seeds) for rank in (0, 1)]
            for side in (self.old, self.new)
        )
        ratio = Interval(*map(math.log, (after / before, after / before_next, after_next / before)))
        worst, seed = max((counts[self.new, s][0] / counts[self.old, s][0], s) for s in self._seeds)
        found, note = verdict(ratio, threshold := self.finding.threshold), ""
        if found == "slower":
            note = f"more instructions: {before:,.0f} before, {after:,.0f} now"
        elif worst > 1 + max(threshold, SEED_THRESHOLD):
            found, note = "slower", f"{worst:.2f} times the instructions on seed {seed}"
        elif found == "unsure":
            note = "its count differs from solve to solve"
        self._counted = Judgement(found, ratio, seconds, note, threshold)
        return None


def judge(
    pairs: Sequence[Pair], threshold: float, cases: int, counted: Judgement | None = None
) -> tuple[Judgement, bool]:
    """That of the later calls, unless a part is clearly slower; and whether one still may be."""
    # An alarm needs two independent measurings to agree, and each case has two figures.
    tail, sides = min(0.025, math.sqrt(FALSE_ALARM_RATE / (2 * cases))), [*zip(*pairs, strict=True)]

    def of(times: Sequence[Times], bar: float, note: str = "") -> Judgement:
        found = verdict(ratio := total_log_ratio(times[1], times[0]), bar)
        if found == "slower" and total_log_ratio(times[1], times[0], tail).low <= 0:
            found = "unsure"
        return Judgement(found, ratio, _seconds(times), note, bar)

    times, by_cpu = times_of(sides)
    later = counted or of(times, threshold)
    if not (by_cpu or counted):
        cpu = math.exp(of(times_of(sides, by_cpu=True)[0], threshold).ratio.middle)
        if abs(math.log(cpu) - later.ratio.middle) > math.log1p(max(threshold, 0.05)):
            later = later._replace(note=f"by wall time; its CPU time is {text.factor(cpu)} the old")
    if later.verdict == "slower":
        return later, False
    first = of(times_of(sides, first_calls=True)[0], max(threshold, FIRST_CALL_THRESHOLD))
    first = first._replace(note="the ratio is that of the first call in a process", first_call=True)
    parts = [first] if first.seconds[1] - first.seconds[0] > COLD_SECONDS else []
    for seed in seeds if len(seeds := {old.seed for old, _ in pairs}) > 1 and not counted else ():
        own = [{turn: t for turn, t in side.items() if turn[0] == seed} for side in times]
        parts.append(of(own, max(threshold, SEED_THRESHOLD), f"the ratio is that on seed {seed}"))
    if past := [part for part in parts if part.is_past]:
        return max(past, key=lambda part: part.ratio.middle), False
    if later.verdict == "unsure" and not counted:
        later = later._replace(note="the interval is too wide")
    return later, any(part.ratio.middle > math.log1p(part.threshold) for part in parts)


def _cost_of(outcome: Outcome, share: float) -> float:
    """If it ran to its limit, what it had offered by this share of that."""
    earlier = (cost for at, cost in outcome.curve if at <= outcome.seconds * share)
    final = outcome.figures["cost"]
    return min(earlier, default=final) if outcome.at_limit else final


def _seconds(times: Sequence[Times]) -> tuple[float, float]:
    """Each side's, for one call on each seed."""
    old, new = (
        sum(
            statistics.median(seconds for turn, seconds in side.items() if turn[0] == seed)
            for seed in {turn[0] for turn in side}
        )
        for side in times
    )
    return old, new
