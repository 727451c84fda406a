"""Benchmarks that pytest would run in the working tree, but skips in our copy of it."""

from dataclasses import replace
from pathlib import Path

from .. import pytests
from ..run.rivals import matches
from ..sampling.pool import WorkerPool
from ..sampling.sessions import Sessions
from ..sampling.source import Source
from ..scratch import vacated
from . import copying
from .finding import Finding, name_of
from .options import Options
from .side import Side

_NOTE = (
    "it runs in the working tree, but not in a copy without what git ignores; "
    "name the files that it needs with --keep"
)
_CACHES = {"__pycache__", "node_modules", ".tox", ".nox", ".mypy_cache", ".ruff_cache"}
_LARGEST_BYTES = 2**24  # a larger file is stood in for by zeros


def with_skipped(findings: list[Finding], new: Side, options: Options) -> list[Finding]:
    """Such a benchmark is `unsure`, and one that skips in both places is left out. The copy is
    spoilt by this."""
    options.show("looking for benchmarks that skip only in the copy", 0, None)
    skipping = [finding for finding in findings if not finding.verdict]
    with WorkerPool() as pool:
        listed = pool.start(_in_working_tree(new, options)).loaded().get("tests", [])
        running = pytests.named([t for t in listed if t["is_likely"] and not t["left_out"]])
        seen = {finding.identity for finding in findings}
        missed = [t for t in running if t["test"] not in seen and matches(options.only, name_of(t))]
        if skipping and _add_ignored(new):
            tests = [finding.identity for finding in skipping]
            failures, _ = Sessions(pool, apart=True).run_plainly(new.source, tests)
            still = {test for test, outcome in failures.items() if outcome.status == "unsupported"}
            missed += [finding.case for finding in skipping if finding.identity not in still]
    findings = [f for f in findings if f.verdict] + [Finding(t, "unsure", _NOTE) for t in missed]
    if not findings:
        raise pytests.nothing_in(options.suite)
    return findings


def _in_working_tree(new: Side, options: Options) -> Source:
    """For collecting alone, which then writes nothing there."""
    folders = (new.repo / Path(folder).relative_to(new.tree) for folder in new.source.folders)
    return replace(
        new.source,
        tests=str((options.here / options.suite).resolve()),
        arguments=(*new.arguments, "-o", f"cache_dir={new.beside('cache')}"),
        top=str(new.repo),
        cwd=str(options.here),
        folders=tuple(map(str, folders)),
        environment=(
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("NUMBA_CACHE_DIR", str(new.beside("cache"))),
        ),
    )


def _add_ignored(new: Side) -> bool:
    """Was there anything?"""
    names = [Path(name) for name in copying.untracked(new.repo)]
    names = [n for n in names if not _CACHES & {*n.parts} and not (new.tree / n).exists()]
    for name in names:
        if (file := new.repo / name).is_file() and (size := file.stat().st_size) > _LARGEST_BYTES:
            with open(vacated(new.tree, name), "wb") as zeros:
                zeros.truncate(size)
        else:
            copying.overlay(new.repo, new.tree, [name])
    return bool(names)
