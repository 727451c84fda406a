"""The layer with next to no noise: answers, node counts, costs, peak memory and kept answers."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace

from solverlab.solvers.interface import ANSWERED

from .. import text
from ..run.schedule import HASH_SEEDS
from ..sampling.memory import highest, peak_bytes
from ..sampling.remembering import remembers
from ..sampling.turns import FINISHED
from ..worker.pool import WorkerPool
from ..worker.protocol import Message, Outcome
from .finding import Finding
from .options import Options
from .side import Side, fresh_pair

NOTABLE_BYTES = 2**20  # a smaller rise in peak memory is never `larger`
NOTABLE_SHARE = 0.2  # without --memory-threshold, a rise past this is mentioned
COST_REPEATS = 5  # a search that stops by the clock finds another cost each time
PEAK_REPEATS = 3
_FAULTS = ("wrong", "error")


@dataclass
class _Record:
    """What one case has shown so far. Each pair is the old side's, then the new side's."""

    finding: Finding
    is_open: bool = True
    outcomes: list[tuple[Outcome, Outcome]] = field(default_factory=list)
    costs: list[tuple[float, float]] = field(default_factory=list)
    peaks: list[tuple[int, int]] = field(default_factory=list)


def examine(findings: list[Finding], old: Side, new: Side, options: Options) -> None:
    """Solve each case once on each seed and side."""
    records = [_Record(finding) for finding in findings]
    turns = defaultdict(list)
    for record in records:
        for seed in record.finding.case["seeds"]:
            turns[seed % HASH_SEEDS].append((record, seed))
    done, total = 0, sum(map(len, turns.values()))
    for hash_seed, own in turns.items():
        if not any(record.is_open for record, _ in own):
            continue
        sides = replace(old, hash_seed=hash_seed), replace(new, hash_seed=hash_seed)
        with fresh_pair(*sides) as pool:
            for record, seed in own:
                options.show(f"checking {record.finding.name}", done := done + 1, total)
                if record.is_open:
                    _solve(record, _Solves(pool, *sides, record.finding, seed), options)
    for record in records:
        _conclude(record, options.memory_threshold)


@dataclass
class _Solves:
    """One case on one seed."""

    pool: WorkerPool
    old: Side
    new: Side
    finding: Finding
    seed: int

    def request(self, side: Side) -> Message:
        return side.request(self.finding.case, self.seed)

    def on(self, side: Side) -> Outcome:
        return self.pool.solve(side, self.request(side))

    def keeps_answers(self, side: Side, first: Outcome) -> bool:
        repeats = [self.on(side) for _ in range(2)]
        if any(repeat.status not in FINISHED for repeat in repeats):
            return False  # the timed layer will say so
        self.finding.solve_seconds = seconds = min(repeat.seconds for repeat in repeats)
        return remembers(self.pool, side, self.request(side), first, seconds)


def _solve(record: _Record, solves: _Solves, options: Options) -> None:
    finding, old, new = record.finding, solves.old, solves.new
    after = solves.on(new)
    before = None if finding.is_new else solves.on(old)
    if before and before.refused:
        finding.is_new, before = True, None
    record.is_open = after.status in FINISHED  # the limit is not spent again
    if fault := _fault(before, after, old.name):
        record.is_open = False
        return finding.decide("broken", fault)
    if before:
        record.outcomes.append((before, after))
        if before.status == after.status in FINISHED:
            finding.timed_seeds.append(solves.seed)
        if before.status == after.status in ANSWERED:
            record.costs += _costs(solves, before, after)
            if options.memory_threshold is not None or not record.peaks:
                # A worker of version 0.1 tells no tick, and sees only what Python allocates.
                record.peaks += _peaks(solves, by_python_alone=not before.cpu_tick)
    # Last, since a suspect loses its warm worker.
    if after.status in ANSWERED and not finding.solve_seconds and solves.keeps_answers(new, after):
        finding.remembers = True
        if not new.is_pytest:  # a project's cache is its own business, and its first call is timed
            record.is_open = False
            finding.decide("broken", "it remembers its answers, so a repeat times nothing")
    return None


def _fault(before: Outcome | None, after: Outcome, old_name: str) -> str | None:
    if after.status in _FAULTS:
        is_old = before and before.status == after.status
        return f"{after.status}: {after.message}" + (f"; so is {old_name}" if is_old else "")
    if before is None:
        return None
    if before.status in ANSWERED and after.status not in ANSWERED:
        return f"it no longer finishes: {after.status} {after.message}".strip()
    if before.status == "gave-up" and after.status not in FINISHED:
        return f"it gave up before, and is now {after.status} {after.message}".strip()
    unchecked = before.status in ANSWERED and after.verified == "none"
    if unchecked and (before.status, before.answer) != (after.status, after.answer):
        return f"its answer changed from {before.answer or before.status} to {after.answer}"
    return None


def _costs(solves: _Solves, before: Outcome, after: Outcome) -> list[tuple[float, float]]:
    """A cost counts as worse only if the new side's best is worse than the old side's worst."""
    if "cost" not in before.figures or "cost" not in after.figures:
        return []
    old, new = before.figures["cost"], after.figures["cost"]
    for _ in range(COST_REPEATS - 1):
        if new > old:
            old = max(old, solves.on(solves.old).figures.get("cost", old))
            new = min(new, solves.on(solves.new).figures.get("cost", new))
    return [(old, new)]


def _peaks(solves: _Solves, by_python_alone: bool) -> list[tuple[int, int]]:
    """Each side's least peak. A rise has to repeat."""

    def peak_of(side: Side) -> int | None:
        if by_python_alone:
            return highest([solves.pool.solve(side, solves.request(side) | {"trace": True})])
        return peak_bytes(solves.pool, side, solves.request(side))

    seen = []
    for _ in range(PEAK_REPEATS):
        old, new = peak_of(solves.old), peak_of(solves.new)
        if old is None or new is None:
            break
        seen.append((old, new))
        if new - old < NOTABLE_BYTES:
            break
    return [(min(old for old, _ in seen), min(new for _, new in seen))] if seen else []


def _conclude(record: _Record, memory_threshold: float | None) -> None:
    finding = record.finding
    if not record.outcomes:
        return finding.decide("added")
    old, new = (math.fsum(pair[side] for pair in record.costs) for side in (0, 1))
    if new > old and not math.isclose(new, old):
        finding.decide("broken", f"its cost is worse: {old:,.10g} before, {new:,.10g} now")
    _compare_nodes(finding, record.outcomes)
    _compare_peaks(finding, record.peaks, memory_threshold)
    if not finding.timed_seeds:
        before, after = record.outcomes[0]
        if before.status == "error":
            finding.decide("added", f"it could not run before: {before.message}")
        elif after.status in ANSWERED:
            finding.decide("faster", f"it was `{before.status}` and now answers")
        finding.decide("unsure", f"nothing to time: `{after.status}` {after.message}".strip())
    return None


def _compare_nodes(finding: Finding, pairs: list[tuple[Outcome, Outcome]]) -> None:
    counts = [
        (before.nodes, after.nodes)
        for before, after in pairs
        if before.nodes and after.nodes and before.status == after.status in FINISHED
    ]
    if counts:
        finding.old_nodes, finding.new_nodes = old, new = tuple(map(sum, zip(*counts, strict=True)))
        if new > old * (1 + finding.threshold):
            finding.decide("slower", f"more nodes: {old:,} before, {new:,} now")


def _compare_peaks(finding: Finding, peaks: list[tuple[int, int]], threshold: float | None) -> None:
    if not peaks:
        if threshold is not None and finding.timed_seeds:
            finding.remark("its peak memory could not be compared")
        return
    old, new = map(max, zip(*peaks, strict=True))
    finding.memory_ratio = max(new, 1) / max(old, 1)
    finding.memory_moved = abs(new - old) >= NOTABLE_BYTES
    if finding.memory_moved and finding.memory_ratio > 1 + (threshold or NOTABLE_SHARE):
        rise = f"its peak memory rose from {text.byte_count(old)} to {text.byte_count(new)}"
        finding.remark(rise if threshold else f"{rise}, which --memory-threshold would fail")
        if threshold:
            finding.decide("larger")
