"""The whole check, from a suite and a ref to the findings."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from solverlab.solvers.errors import InputError

from .. import plugins
from ..run import rivals
from ..worker.client import Lost
from ..worker.pool import WorkerPool
from ..worker.protocol import Message
from . import exact, trees
from .finding import Checked, Finding, name_of
from .side import Side, fresh_pair, is_the_lab
from .timed import Show, time_cases

DEFAULT_THRESHOLD = 0.02
_GONE = "it was removed or renamed; restore it, or accept that by checking against a later commit"


def check(
    here: Path,
    suite: str = "gate",
    *,
    against: str | None = None,
    only: str | None = None,
    plugin_paths: Sequence[Path] = (),
    threshold: float = DEFAULT_THRESHOLD,
    show: Show = lambda *_: None,
) -> Checked:
    """Compare the working tree around `here` with a commit."""
    repo = trees.repository(here)
    commit = trees.commit_of(repo, against)
    files = [file.resolve() for file in plugins.find(here / path for path in plugin_paths)]
    own_lab = is_the_lab(repo)
    if not own_lab and not any(file.is_relative_to(repo) for file in files):
        raise InputError("nothing in this repository would run; name its solvers with --plugin")
    with tempfile.TemporaryDirectory(prefix="solverlab-check-") as folder:
        old, new = (
            Side(name, repo, Path(folder).resolve() / tree, here, tuple(plugin_paths), own_lab)
            for name, tree in ((f"commit {commit[:10]}", "old"), ("the working tree", "new"))
        )
        needed = [source for file in files for source in plugins.sources(file)]
        trees.snapshot(repo, new.tree, [*needed, (here / suite).resolve()])
        trees.export(repo, commit, old.tree)
        if own_lab and not (old.tree / "bench" / "gate").is_dir():
            raise InputError(f"{old.name} is older than the check itself; name a later one")
        notes = [
            f"{name} differs from {old.name}, but both sides ran on the packages installed now"
            for name in trees.changed_pins(old.tree, new.tree)
        ]
        with fresh_pair(old, new) as pool:
            findings = _examine(pool, old, new, suite, only, threshold, notes, show)
        timeable = [f for f in findings if f.timed_seeds and f.verdict in (None, "slower")]
        time_cases(timeable, old, new, threshold, show)
    return Checked(commit, threshold, findings, notes)


def _examine(
    pool: WorkerPool,
    old: Side,
    new: Side,
    suite: str,
    only: str | None,
    threshold: float,
    notes: list[str],
    show: Show,
) -> list[Finding]:
    """The working tree's cases after the exact layer, then those that have gone."""
    now, before = _cases(pool, new, suite), _cases(pool, old, suite)
    if "refused" in now:
        raise InputError(now["refused"].replace(f"{new.tree}{os.sep}", ""))
    if "refused" in before:
        notes.append(f"{old.name} has no such suite that loads, so no case counts as removed")
    current, former = _by_name(now["cases"], only), _by_name(before.get("cases", []), only)
    if not current and not former:
        if only and now["cases"]:
            raise rivals.no_match(only, name_of(now["cases"][0]))
        raise InputError(f"no case of {suite} runs a plug-in's solver; add one for its task")
    findings = [Finding(case) for case in current.values()]
    for done, finding in enumerate(findings):
        show(f"checking {finding.name}", done, len(findings))
        is_new = "cases" in before and finding.name not in former
        exact.examine(finding, pool, None if is_new else old, new, threshold)
    gone = [case for name, case in former.items() if name not in current]
    return findings + [Finding(case, "removed", _GONE) for case in gone]


def _cases(pool: WorkerPool, side: Side, suite: str) -> Message:
    named = str(side.place(suite)) if Path(suite).suffix or (side.here / suite).is_file() else suite
    try:
        return pool.worker(side).ask(
            {"do": "cases", "suite": named, "users_only": not side.own_lab}
        )
    except Lost as lost:
        return {"refused": str(lost)}


def _by_name(cases: list[Message], only: str | None) -> dict[str, Message]:
    return {name_of(case): case for case in cases if rivals.matches(only, name_of(case))}
