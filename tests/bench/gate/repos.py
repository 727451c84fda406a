"""Small git repositories for the check to work in."""

import contextlib
import math
import subprocess
from pathlib import Path

from solverlab.bench.analysis.statistics import Interval
from solverlab.bench.gate import duel
from solverlab.bench.gate.check import check
from solverlab.bench.gate.options import Options
from solverlab.bench.gate.workspace import workspace
from tests.bench.runs import write


def git(repo, *arguments):
    settings = ["user.name=Test", "user.email=test@example.invalid", "protocol.file.allow=always"]
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
    return subprocess.check_output(command, cwd=repo, text=True).strip()


def commit(repo, files=None):
    for name, text in (files or {}).items():
        write(repo / name, text)
    git(repo, "init", "-q", "-b", "main")
    git(repo, "add", "-A")
    git(repo, "commit", "-q", "-m", "A step")
    return git(repo, "rev-parse", "HEAD")


@contextlib.contextmanager
def sides(repo, plugin="mine.py", against="HEAD", **options):
    """A workspace and its two copies, in which nothing has run."""
    with workspace(repo, Options(repo, plugins=(Path(plugin),), **options)) as space:
        yield space, space.commit_side(git(repo, "rev-parse", against), "old"), space.working_side()


def untimed(monkeypatch):
    """No time decides: a ratio is of nodes, or of instructions where those were counted."""

    def judge(pairs, threshold, cases, counted):
        old, new = (trial.first.nodes or 1 for trial in pairs[0])
        ratio = Interval(*[math.log(new / old)] * 3)
        found = duel.Judgement("faster" if new < 0.9 * old else "same", ratio, (old, new))
        return counted or found, False

    monkeypatch.setattr(duel, "judge", judge)
    monkeypatch.setattr(duel, "FEWEST_SETS", 1)
    monkeypatch.setattr(duel, "QUOTA", duel.Quota(1, 1, sample_seconds=1e-3))


def checked(repo, suite="suite.toml", **options):
    """The whole result, and its findings by solver."""
    result = check(Options(repo, suite, **options), "HEAD")
    return result, {finding.case["solver"]: finding for finding in result.findings}


def verdicts(findings):
    return {solver: finding.verdict for solver, finding in findings.items()}
