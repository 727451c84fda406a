"""A range of commits, each against the first, and the commits at which a case changed.

A commit is copied and built once and measured at most twice, so the cost is linear in the commits.
"""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import pytests
from ..sampling.pool import WorkerPool
from ..sampling.sessions import Sessions
from . import repository, unrun
from .finding import Finding, identity_of
from .options import Options
from .pairing import compare, listings
from .side import Side
from .workspace import workspace

SUSPICION = 0.6  # of the threshold: a smaller move since the last commit is not looked into
_CHANGES = ("slower", "faster", "larger")


@dataclass
class Commit:
    id: str
    subject: str
    findings: list[Finding] = field(default_factory=list)  # against the first commit
    steps: list[Finding] = field(default_factory=list)  # against the last one that was measured
    note: str = ""
    is_unrun: bool = False  # it needs --install or --build


@dataclass
class History:
    start: Commit
    commits: list[Commit]
    notes: list[str]
    instructions: bool


@dataclass(frozen=True)
class _Seen:
    """The last commit at which a case was measured, and how it stood to the first."""

    side: Side
    finding: Finding | None = None  # None at the first commit itself


def history(options: Options, span: str) -> History:
    repo = repository.top_of(options.here)
    start, ids = repository.commits_in(repo, span)
    commits = [Commit(each, repository.subject_of(repo, each)) for each in (start, *ids)]
    with workspace(repo, options) as space:
        first = space.build(space.commit_side(start, "0" * 6, keep_suite=True))
        seen = _start(first)
        kept = {first.tree}
        for number, commit in enumerate(commits[1:], 1):

            def show(doing: str, *_: object, done: int = number - 1) -> None:
                options.show(f"{ids[done][:10]}: {doing}", done, len(ids))

            try:
                side = space.commit_side(commit.id, f"{number:06}", keep_suite=True)
                kept.add(side.tree)
                _measure(commit, first, space.build(side), seen, replace(options, show=show))
            except InputError as error:
                commit.findings, commit.steps, commit.note = [], [], f"skipped: {error}"
                commit.is_unrun = isinstance(error, unrun.NotRun)
            for unused in kept - {first.tree, *(each.side.tree for each in seen.values())}:
                space.discard(unused)
                kept.remove(unused)
    if not any(commit.findings for commit in commits):
        raise InputError(f"no commit could be measured; the last was {commits[-1].note}")
    return History(commits[0], commits[1:], space.notes, options.instructions)


def _start(first: Side) -> dict[str, _Seen]:
    """Refuses a first commit that does not load, since no other could be measured against it."""
    with WorkerPool() as pool:
        [listed] = listings(Sessions(pool, apart=True), [first])
    if first.python and not (listed["cases"] or listed["fault"]):
        raise pytests.nothing_in(Path(first.suite).name)
    if listed["fault"]:
        raise InputError(
            f"in {first.name}: {first.tidied(listed['fault'])}; start later, or give every "
            "commit a newer file with --keep"
        )
    return {identity_of(case): _Seen(first) for case in listed["cases"]}


def _measure(
    commit: Commit, first: Side, side: Side, seen: dict[str, _Seen], options: Options
) -> None:
    notes = unrun.warnings(first, side)
    commit.findings = [f for f in compare(first, side, options, notes, confirm=False) if f.verdict]
    commit.note = "; ".join(notes)
    running = [f for f in commit.findings if f.ratio is not None or f.verdict == "added"]
    suspects: dict[Side, list[str]] = {}
    for finding in running:
        if (last := seen.get(finding.identity)) and _moved(last.finding, finding, options):
            suspects.setdefault(last.side, []).append(finding.identity)
    for earlier, among in suspects.items():
        again = compare(earlier, side, options, [], among)
        for step in (f for f in again if f.verdict in _CHANGES and f.ratio is not None):
            span = f"{earlier.name.split()[1]}..{commit.id[:10]}"
            step.command = options.command("history", [span], step.name)
            commit.steps.append(step)
    seen |= {finding.identity: _Seen(side, finding) for finding in running}


def _moved(last: Finding | None, now: Finding, options: Options) -> bool:
    """Might the case have changed since it was last measured?"""
    if now.ratio is None or (last and last.ratio is None):
        return True  # the first commit lacks it, so only a direct comparison can tell
    moves = [
        (now.ratio, last and last.ratio, now.threshold),
        (now.node_ratio, last and last.node_ratio, now.threshold),
        (now.memory_ratio, last and last.memory_ratio, options.memory_threshold),
    ]
    return any(
        abs(math.log(ratio / (before or 1))) > SUSPICION * math.log1p(threshold)
        for ratio, before, threshold in moves
        if ratio and threshold
    )
