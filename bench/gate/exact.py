"""The layer with no noise: which cases exist, their answers, and their node counts."""

from solverlab.solvers.interface import ANSWERED

from ..worker.pool import WorkerPool
from ..worker.protocol import Outcome
from .finding import Finding
from .side import Side

_FAULTS = ("wrong", "error")
_FINISHED = (*ANSWERED, "gave-up")


def examine(
    finding: Finding, pool: WorkerPool, old: Side | None, new: Side, threshold: float
) -> None:
    """Solve once on each seed and side. `old` is None for a case that is known to be new."""
    pairs: list[tuple[Outcome, Outcome]] = []
    for seed in finding.case["seeds"]:
        after = pool.solve(new, finding.case | {"seed": seed})
        if after.status in _FAULTS:
            return finding.decide("broken", f"{after.status}: {after.message}")
        before = pool.solve(old, finding.case | {"seed": seed}) if old else None
        if before is None or before.refused:
            old = None
        elif fault := _fault(before, after):
            return finding.decide("broken", fault)
        else:
            pairs.append((before, after))
            if before.status == after.status in _FINISHED:
                finding.timed_seeds.append(seed)
        if after.status not in _FINISHED:
            break  # the limit is not spent again
    if not pairs:
        return finding.decide("added")
    _compare_nodes(finding, pairs, threshold)
    if not finding.timed_seeds:
        before, after = pairs[0]
        if after.status in ANSWERED:
            finding.decide("faster", f"it was `{before.status}` and now answers")
        finding.decide("unsure", f"nothing to time: `{after.status}` {after.message}".strip())
    return None


def _fault(before: Outcome, after: Outcome) -> str | None:
    if before.status in ANSWERED and after.status not in ANSWERED:
        return f"it no longer finishes: {after.status} {after.message}".strip()
    if before.status == "gave-up" and after.status not in _FINISHED:
        return f"it gave up before, and is now {after.status} {after.message}".strip()
    unchecked = before.status in ANSWERED and after.verified == "none"
    if unchecked and (before.status, before.answer) != (after.status, after.answer):
        return f"its answer changed from {before.answer or before.status} to {after.answer}"
    return None


def _compare_nodes(
    finding: Finding, pairs: list[tuple[Outcome, Outcome]], threshold: float
) -> None:
    counts = [
        (before.nodes, after.nodes)
        for before, after in pairs
        if before.nodes and after.nodes and before.status == after.status in _FINISHED
    ]
    if counts:
        finding.old_nodes, finding.new_nodes = old, new = tuple(map(sum, zip(*counts, strict=True)))
        if new > old * (1 + threshold):
            finding.decide("slower", f"more nodes: {old:,} before, {new:,} now")
