"""Small git repositories for the check to work in."""

import subprocess

from solverlab.bench.gate import comparison
from solverlab.bench.gate.check import check
from solverlab.bench.gate.options import Options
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


def untimed(monkeypatch):
    """Every case that the exact layer leaves open is the `same`, and its ratio is of nodes."""

    def time_cases(findings, *_):
        for finding in findings:
            finding.ratio = finding.low = finding.high = finding.node_ratio or 1.0
            finding.decide("faster" if finding.ratio < 0.9 else "same")

    monkeypatch.setattr(comparison, "time_cases", time_cases)


def checked(repo, suite="suite.toml", **options):
    """The whole result, and its findings by solver."""
    result = check(Options(repo, suite, **options), "HEAD")
    return result, {finding.case["solver"]: finding for finding in result.findings}


def verdicts(findings):
    return {solver: finding.verdict for solver, finding in findings.items()}
