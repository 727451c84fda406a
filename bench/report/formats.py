"""A Report as files. Both templates escape every value, each in its own way."""

import re
import urllib.parse
from pathlib import Path
from typing import Any

import jinja2

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from solverlab.solvers.io.files import reason, writing

from .. import text
from . import svg
from .document import Report

PAGES = (".html", ".htm", ".md", ".markdown")


def save(path: Path, content: str | bytes, header: str | None = None) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from None
    with writing(path, header) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


def write(report: Report, out: Path) -> None:
    save(out, _markdown(report, out) if is_markdown(out) else html_page(report))


def is_markdown(out: Path) -> bool:
    return out.suffix.lower() in (".md", ".markdown")


def html_page(report: Report, framed: bool = False) -> str:
    template = _template("report.html", autoescape=True)
    return template.render(report=report, dark=svg.DARK_STYLE, framed=framed, mark=outputs.MARK)


def _markdown(report: Report, out: Path) -> str:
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
    page = template.render(report=report, links=links, raw=_Markdown)
    return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"


class _Markdown(str):
    """Text that is Markdown already."""


def _escaped(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    # A sentence may start a line, and with a solver's name: `1.` or `-` would start a list.
    return re.sub(r"^(?=[-+=])|^[0-9]+(?=[.)] )", r"\g<0>\\", text.markdown(str(value)))


def _template(name: str, **options: Any) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    ).get_template(name)
