"""A history in the terminal, as JSON, and as a page with a chart."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

from solverlab.solvers.errors import InputError

from .. import text
from ..report import formats, svg, verdict_table
from ..report.document import MAX_ROWS, Cell, Drawing, Line, Report, Section, Table, left_out
from .finding import FAILING, Finding
from .history import Commit, History
from .show import case_as_json, explanation, print_explanation

LINES_A_CHART = 8
MOST_CHARTS = 12
_METHOD = (
    "Each commit ran beside the first, in turns, so a ratio above 1 is slower than the first. "
    "Where a case moved between two commits, those two ran beside each other in new workers; "
    "only a change that showed there too is a step."
)


def as_json(history: History) -> dict[str, object]:
    commits = [
        {"commit": commit.id, "cases": [*map(case_as_json, commit.findings)], "note": commit.note}
        for commit in history.commits
    ]
    steps = [{"commit": commit.id} | case_as_json(step) for commit, step in _steps(history)]
    return {"commits": commits, "steps": steps, "against": history.start.id, "notes": history.notes}


def _steps(history: History) -> list[tuple[Commit, Finding]]:
    return [(commit, step) for commit in history.commits for step in commit.steps]


def _label(commit: Commit) -> str:
    return f"{commit.id[:7]} {text.one_line(commit.subject)[:50]}"


def _summary(history: History) -> list[str]:
    """The steps, then the slowdowns that no one commit accounts for."""
    steps = _steps(history)
    counts = (
        text.counted(len(steps), "confirmed step"),
        text.counted(len(history.commits), "commit"),
    )
    lines = [" in ".join(counts) + "."]
    stepped = {step.identity for _, step in steps if step.verdict == "slower"}
    last = next(commit for commit in reversed(history.commits) if commit.findings)
    return lines + [
        f"{f.title} has crept to {text.factor(f.ratio)} of the first commit, with no single step."
        for f in last.findings
        if f.verdict == "slower" and f.ratio and f.identity not in stepped
    ]


def print_history(history: History, console: Console) -> None:
    lines: list[Line] = []
    for commit in history.commits:
        slowest = max((finding.ratio or 0 for finding in commit.findings), default=0)
        lines.append(
            {
                "commit": _label(commit),
                f"slowest ÷ {history.start.id[:7]}": f"{slowest:.3f}" * bool(slowest),
                "cases": verdict_table.tally(commit.findings) or "skipped",
            }
        )
    styles = ["bold" * bool(commit.steps) for commit in history.commits]
    Table("", lines, ("commit", "cases")).print(console, styles)
    remarks = [f"{commit.id[:7]}: {commit.note}" for commit in history.commits if commit.note]
    broken = {  # each cause once, at the first commit that shows it
        f"{finding.title} is broken: {finding.note}": commit.id[:7]
        for commit in reversed(history.commits)
        for finding in commit.findings
        if finding.verdict == "broken"
    }
    remarks += [f"{commit}: {cause}" for cause, commit in reversed(broken.items())]
    for remark in remarks + history.notes:
        console.print(Text(text.one_line(remark), "yellow"), soft_wrap=True)
    for commit, step in _steps(history):
        line = f"{commit.id[:7]} made {step.title} {step.verdict}: {step.ratio:.3f} {step.note}"
        style = verdict_table.STYLES[step.verdict or ""]
        console.print(Text(text.one_line(line), style), soft_wrap=True)
        print_explanation(step, console)
    for line in _summary(history):
        console.print(Text(text.one_line(line)), soft_wrap=True)


def check_name(out: Path) -> None:
    if out.suffix.lower() not in formats.PAGES:
        raise InputError(f"a report's name must end in .html or .md, and {out} does not")


def write(history: History, out: Path) -> None:
    measure = "Instructions" if history.instructions else "Time"
    steps = [{"commit": _label(commit)} | _line(step) for commit, step in _steps(history)]
    lines = [
        {"commit": _label(commit)} | line
        for commit in history.commits
        for line in [*map(_line, commit.findings)] or [{"verdict": "skipped", "note": commit.note}]
    ]
    wordy = ("commit", "case", "verdict", "note")
    tables = [Table("Steps, each against the commit before", steps, wordy)] if steps else []
    note = left_out(len(lines), MAX_ROWS).replace("the CSV", "--json")
    tables.append(Table("Every commit against the first", lines[:MAX_ROWS], wordy, note, True))
    section = Section(
        f"{measure} by commit",
        "history",
        finding=_summary(history)
        + [
            f"{commit.id[:7]}: {'; '.join(causes)}. Repeat it with: {step.command}"
            for commit, step in _steps(history)
            if (causes := explanation(step))
        ],
        tables=tables,
        drawings=list(_charts(history, measure)),
    )
    report = Report(
        "Speed history",
        f"From {_label(history.start)} to {_label(history.commits[-1])}",
        notes=[f"{_label(c)}: {c.note}" for c in history.commits if c.note] + history.notes,
        sections=[section],
        method=_METHOD,
    )
    formats.write(report, out)


def _line(finding: Finding) -> Line:
    is_measured = finding.ratio is not None
    return {
        "case": finding.title,
        "ratio": f"{finding.ratio:.3f}" if is_measured else "",
        "interval": f"{finding.low:.3f}–{finding.high:.3f}" if is_measured else "",
        "verdict": Cell(finding.verdict or "", bad=finding.verdict in FAILING),
        "note": finding.note,
    }


def _charts(history: History, measure: str) -> Iterator[Drawing]:
    """A line for each case, those that moved most first."""
    import numpy as np
    import pandas as pd

    from ..report import charts

    points = pd.DataFrame(
        [
            (commit.id[:7], _short_name(finding), finding.ratio)
            for commit in history.commits
            for finding in commit.findings
            if finding.ratio
        ],
        columns=["step", "solver", "ratio"],
    )
    if points.empty or svg.why_no_charts():
        return
    moves = points["ratio"].map(np.log).abs().groupby(points["solver"]).max()
    names = list(moves.sort_values(ascending=False).index)[: LINES_A_CHART * MOST_CHARTS]
    for start in range(0, len(names), LINES_A_CHART):
        own = names[start : start + LINES_A_CHART]
        origin = pd.DataFrame({"step": history.start.id[:7], "solver": own, "ratio": 1.0})
        drawn = pd.concat([origin, points[points["solver"].isin(own)]], ignore_index=True)
        yield charts.ratio_lines(f"{measure} ÷ the first commit's", "Up is slower.", drawn)


def _short_name(finding: Finding) -> str:
    """What tells cases apart comes first, since a legend cuts long names."""
    case = finding.case
    return case.get("test") or f"{case['solver']} {case['instance']} ({case['task']})"
