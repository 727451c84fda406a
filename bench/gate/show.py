"""The check's findings as a terminal table, as JSON and as Markdown."""

from rich.console import Console
from rich.text import Text

from .. import text
from ..report import verdict_table
from ..report.verdict_table import Change
from .finding import Checked, Finding

_MEASURES = (
    *("ratio", "low", "high", "verdict", "old_seconds", "new_seconds"),
    *("old_nodes", "new_nodes", "note", "memory_ratio", "accepted"),
)


def change_of(finding: Finding) -> Change:
    """Its line of the table. Notes are too long for one, and stand below."""
    memory_ratio = finding.memory_ratio if finding.memory_moved else None
    ratios = finding.ratio, finding.low, finding.high, finding.node_ratio, memory_ratio
    return Change(finding.title, finding.verdict or "", *ratios, "accepted" * finding.accepted)


def explanation(finding: Finding) -> list[str]:
    """Of a slower case: both times, and then where the time went."""
    if finding.verdict != "slower" or not (finding.old_seconds and finding.new_seconds):
        return []
    return [
        f"{finding.title}: {_from_to(finding.old_seconds, finding.new_seconds)}",
        *(
            f"{name} ({file}{f':{line}' if line else ''}): {_from_to(old, new)}"
            for name, file, line, old, new in finding.why
        ),
    ]


def _from_to(old: float, new: float) -> str:
    return f"{text.duration(old) if old else 'nothing'} before, {text.duration(new)} now"


def print_explanation(finding: Finding, console: Console) -> None:
    if lines := explanation(finding):
        console.print(Text(text.one_line(lines[0]), "bold"), soft_wrap=True)
        for line in [*lines[1:], f"Repeat it with: {finding.command}"]:
            console.print(Text(f"  {text.one_line(line)}"), soft_wrap=True)


def _markdown_explanation(finding: Finding) -> list[str]:
    if not (lines := [*map(text.markdown, explanation(finding))]):
        return []
    command = f"Repeat it with:\n\n    {text.one_line(finding.command)}\n"
    return [f"\n**{lines[0]}**\n", *(f"- {line}" for line in lines[1:]), "", command]


def _remarks(checked: Checked) -> list[str]:
    ordered = verdict_table.worst_first(checked.findings)
    return [f"{f.title}: {f.note}" for f in ordered if f.note] + checked.notes


def headline(checked: Checked, strict: bool) -> str:
    opening = ("Passed", "Failed", "Not judged")[checked.status(strict)]
    measure = " of instructions" if checked.instructions else ""
    threshold = f"{checked.threshold * 100:g}%{measure}"
    outcome = checked.failure(strict) or verdict_table.tally(checked.findings)
    if accepted := sum(finding.accepted for finding in checked.findings):
        outcome += f"; {text.counted(accepted, 'case')} accepted"
    commit = checked.commit[:10] + f" ({checked.branch})" * bool(checked.branch)
    return f"{opening} against {commit} at a threshold of {threshold}: {outcome}"


def print_table(checked: Checked, strict: bool, console: Console) -> None:
    verdict_table.print_table([*map(change_of, checked.findings)], console)
    for finding in checked.findings:
        print_explanation(finding, console)
    for remark in _remarks(checked):
        console.print(Text(text.one_line(remark), "yellow"), soft_wrap=True)
    if checked.status(strict) < 2:  # which is an error, and goes where errors go
        style = "bold red" if checked.failure(strict) else "bold green"
        console.print(Text(headline(checked, strict), style), soft_wrap=True)


def case_as_json(finding: Finding) -> dict[str, object]:
    return {
        **{key: finding.case[key] for key in ("task", "instance", "solver")},
        **{name: getattr(finding, name) for name in _MEASURES},
        **{"why": [each._asdict() for each in finding.why], "command": finding.command or None},
    }


def as_json(checked: Checked, strict: bool) -> dict[str, object]:
    cases = [*map(case_as_json, checked.findings)]
    passed = checked.failure(strict) is None
    return {"cases": cases, "against": checked.commit, "passed": passed, "notes": checked.notes}


def as_markdown(checked: Checked, strict: bool) -> str:
    return "\n".join(
        [
            "### Solverlab speed check\n",
            f"**{text.markdown(headline(checked, strict))}**\n",
            *(f"- {text.markdown(remark)}" for remark in _remarks(checked)),
            "",
            *verdict_table.markdown_lines([*map(change_of, checked.findings)]),
            *(line for finding in checked.findings for line in _markdown_explanation(finding)),
            "\n",
        ]
    )
