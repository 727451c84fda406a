"""A Report as files. Both templates escape every value, each in its own way."""

import re
import urllib.parse
from pathlib import Path
from typing import Any

import jinja2

from solverlab.solvers.io import outputs

from .. import text
from . import svg
from .document import Report
from .saving import save


def html_page(report: Report, framed: bool = False) -> str:
    template = _template("report.html", autoescape=True)
    return template.render(report=report, dark=svg.DARK_STYLE, framed=framed, mark=outputs.MARK)


def write_html(report: Report, out: Path) -> None:
    save(out, html_page(report))


def write_markdown(report: Report, out: Path) -> None:
    """The pictures go beside it, as `NAME-races.svg`, `NAME-TASK.svg` and so on."""
    sheets = {"races": svg.chart_sheet(report.race_drawings)} if report.race_drawings else {}
    for section in report.sections:
        if section.drawings:
            sheets[section.name] = svg.chart_sheet(section.drawings)
        if section.pictures:
            sheets[f"{section.name}.answers"] = svg.picture_sheet(section.pictures)
    links = {}
    for name, sheet in sheets.items():
        path = outputs.derived(out.with_name(f"{out.stem}-{name}.svg"))
        save(path, sheet)
        links[name] = _Markdown(urllib.parse.quote(path.name, errors="surrogateescape"))
    template = _template("report.md", finalize=_escaped)
    page = template.render(report=report, links=links, code=_code, raw=_Markdown)
    save(out, re.sub(r"\n{3,}", "\n\n", page).strip() + "\n")


class _Markdown(str):
    """Text that is Markdown already."""


def _escaped(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    # A sentence may start a line, and with a solver's name: `1.` or `-` would start a list.
    return re.sub(r"^(?=[-+=])|^[0-9]+(?=[.)] )", r"\g<0>\\", text.markdown(str(value)))


def _code(command: str) -> str:
    if re.search(r"[`|<]", command):
        return command
    return _Markdown(f"`{command}`")


def _template(name: str, **options: Any) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    ).get_template(name)
