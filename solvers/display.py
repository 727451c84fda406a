"""How a result prints, and draws itself in a notebook."""

import base64
import html
import textwrap
from typing import Any

_SHOWN_LENGTH = 2000  # of an answer as text


class Displayed:
    """The base of `Result`. Its problem is not a field, since only a drawing needs it."""

    __slots__ = ("_problem",)
    _problem: object

    def __str__(self: Any) -> str:
        return "\n".join(filter(None, [_headline(self), self.message, _answer_text(self)]))

    def _repr_html_(self: Any) -> str:
        from .registry import task_of

        parts = [f"<p>{html.escape(line)}</p>" for line in (_headline(self), self.message) if line]
        problem = getattr(self, "_problem", None) if self.status == "solved" else None
        if problem and (svg := task_of(problem).referee(problem).picture(problem, self.answer)):
            address = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
            size = "max-width:100%;max-height:24em"
            return "".join(parts) + f'<img alt="The answer" style="{size}" src="{address}">'
        return "".join(parts) + f"<pre>{html.escape(_answer_text(self))}</pre>"


def draw_with(result: Displayed, problem: object) -> None:
    """Let a checked result draw its answer."""
    result._problem = problem


def _headline(result: Any) -> str:
    facts = [result.status, result.solver, result.seconds and f"{result.seconds * 1e3:,.3f} ms"]
    facts += [result.nodes and f"{result.nodes:,} nodes"]
    facts += [f"cost {result.figures['cost']:g}"] if "cost" in result.figures else []
    return " · ".join(filter(None, facts))


def _answer_text(result: Any) -> str:
    text = "" if result.answer is None else str(result.answer)
    return text if len(text) <= _SHOWN_LENGTH else textwrap.shorten(text[:200], 100) + " …"
