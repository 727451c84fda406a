"""How a result prints, and draws itself in a notebook."""

import base64
import html
import textwrap
from typing import Any

from .interface import Result, problem_of
from .registry import task_of
from .upward import supply

_SHOWN_LENGTH = 2000  # of an answer as text


def _text(result: Result) -> str:
    return "\n".join(filter(None, [_headline(result), result.message, _answer_text(result)]))


def _html(result: Result) -> str:
    parts = [f"<p>{html.escape(line)}</p>" for line in (_headline(result), result.message) if line]
    problem = problem_of(result) if result.status == "solved" else None
    if problem and (svg := task_of(problem).referee(problem).picture(problem, result.answer)):
        address = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
        size = "max-width:100%;max-height:24em"
        return "".join(parts) + f'<img alt="The answer" style="{size}" src="{address}">'
    return "".join(parts) + f"<pre>{html.escape(_answer_text(result))}</pre>"


def _headline(result: Any) -> str:
    facts = [result.status, result.solver, result.seconds and f"{result.seconds * 1e3:,.3f} ms"]
    facts += [result.nodes and f"{result.nodes:,} nodes"]
    facts += [f"cost {result.figures['cost']:g}"] if "cost" in result.figures else []
    return " · ".join(filter(None, facts))


def _answer_text(result: Any) -> str:
    text = "" if result.answer is None else str(result.answer)
    return text if len(text) <= _SHOWN_LENGTH else textwrap.shorten(text[:200], 100) + " …"


supply(Result, text=_text, html=_html)
