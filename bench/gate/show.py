"""The check's findings as a terminal table, as JSON and as Markdown."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .. import text
from .finding import Checked, Finding

_STYLES = {
    "broken": "bold red",
    "slower": "bold red",
    "removed": "bold red",
    "unsure": "yellow",
    "faster": "green",
    "added": "cyan",
    "same": "",
}
_HEADINGS = ("case", "new ÷ old", "interval", "nodes", "verdict")


def _ordered(checked: Checked) -> list[Finding]:
    return sorted(checked.findings, key=lambda finding: list(_STYLES).index(finding.verdict or ""))


def _cells(finding: Finding) -> list[str]:
    timed = finding.ratio is not None
    nodes = ""
    if finding.old_nodes and finding.new_nodes:
        change = finding.new_nodes / finding.old_nodes - 1
        nodes = f"{change:+.1%}" if change else "equal"
    return [
        text.one_line(finding.name),
        f"{finding.ratio:.3f}" if timed else "",
        f"{finding.low:.3f}–{finding.high:.3f}" if timed else "",
        nodes,
        finding.verdict or "",
    ]


def _remarks(checked: Checked) -> list[str]:
    return [f"{f.name}: {f.note}" for f in _ordered(checked) if f.note] + checked.notes


def headline(checked: Checked, strict: bool) -> str:
    tally = ", ".join(f"{checked.count(v)} {v}" for v in _STYLES if checked.count(v))
    failure = checked.failure(strict)
    setting = f"against {checked.commit[:10]} at a threshold of {checked.threshold * 100:g}%"
    return f"Failed {setting}: {failure}" if failure else f"Passed {setting}: {tally}"


def print_table(checked: Checked, strict: bool, console: Console) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(_HEADINGS[0], overflow="fold")
    for heading in _HEADINGS[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for finding in reversed(_ordered(checked)):  # the worst last, where the eye is
        table.add_row(*map(Text, _cells(finding)), style=_STYLES[finding.verdict or ""])
    console.print(table, "")
    for remark in _remarks(checked):
        console.print(Text(text.one_line(remark), "yellow"), soft_wrap=True)
    style = "bold red" if checked.failure(strict) else "bold green"
    console.print(Text(headline(checked, strict), style), soft_wrap=True)


def as_json(checked: Checked, strict: bool) -> dict[str, object]:
    measures = ("ratio", "low", "high", "verdict", "old_nodes", "new_nodes", "note")
    cases = [
        {key: finding.case[key] for key in ("task", "instance", "solver")}
        | {name: getattr(finding, name) for name in measures}
        for finding in checked.findings
    ]
    passed = checked.failure(strict) is None
    return {"cases": cases, "against": checked.commit, "passed": passed, "notes": checked.notes}


def as_markdown(checked: Checked, strict: bool) -> str:
    rows = [_HEADINGS, (":--", *["--:"] * (len(_HEADINGS) - 1))]
    rows += [tuple(map(text.markdown, _cells(finding))) for finding in _ordered(checked)]
    return "\n".join(
        [
            "### Solverlab speed check\n",
            f"**{text.markdown(headline(checked, strict))}**\n",
            *(f"- {text.markdown(remark)}" for remark in _remarks(checked)),
            "",
            *(f"| {' | '.join(row)} |" for row in rows),
            "\n",
        ]
    )
