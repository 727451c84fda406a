"""A Report as files. Each template escapes every value, in its own way."""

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
from .document import Drawing, Report

PAGES = (".html", ".htm", ".md", ".markdown")
_PDF_MARK = f"% {outputs.MARK}\n".encode()
_OUR_PDF = rb"(?s)%PDF-.*\n" + re.escape(_PDF_MARK) + b"startxref"
_TEX_NAMES = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "`": "asciigrave"}
_TEX_NAMES |= {"<": "less", ">": "greater", "|": "bar", '"': "quotedbl", "'": "quotesingle"}
_TEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # which the end of a row would take for its own
    | {sign: f"\\text{name}{{}}" for sign, name in _TEX_NAMES.items()}
)


def save(path: Path, content: str | bytes, header: str | None = None) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from None
    with writing(path, header) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


def write(report: Report, out: Path) -> None:
    if out.suffix.lower() == ".tex":
        save(out, _latex(report, out))
    else:
        save(out, _markdown(report, out) if is_markdown(out) else html_page(report))


def is_markdown(out: Path) -> bool:
    return out.suffix.lower() in (".md", ".markdown")


def html_page(report: Report, framed: bool = False) -> str:
    template = _template("report.html", autoescape=True)
    return template.render(report=report, dark=svg.DARK_STYLE, framed=framed, mark=outputs.MARK)


def _markdown(report: Report, out: Path) -> str:
    """The pictures go beside it, as `NAME-verdicts.svg`, `NAME-TASK.svg` and so on."""
    bars = [section.chart for section in report.verdicts if section.chart]
    sheets = {"verdicts": svg.chart_sheet(bars)} if bars else {}
    for section in report.sections:
        if section.drawings:
            sheets[section.name] = svg.chart_sheet(section.drawings)
        if section.pictures:
            sheets[f"{section.name}.answers"] = svg.picture_sheet(section.pictures)
    links = {}
    for name, sheet in sheets.items():
        path = outputs.derived(out.with_name(f"{out.stem}-{name}.svg"))
        save(path, sheet)
        links[name] = _Raw(urllib.parse.quote(path.name, errors="surrogateescape"))
    template = _template("report.md", finalize=_escaped)
    page = template.render(report=report, links=links, raw=_Raw)
    return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"


class _Raw(str):
    """Text that is in the file's own language already."""


def _escaped(value: object) -> str:
    if isinstance(value, _Raw):
        return value
    # A sentence may start a line, and with a solver's name: `1.` or `-` would start a list.
    return re.sub(r"^(?=[-+=])|^[0-9]+(?=[.)] )", r"\g<0>\\", text.markdown(str(value)))


def _latex(report: Report, out: Path) -> str:
    """Each chart goes beside it, as `NAME-TASK-1.pdf` and so on."""

    def pdf(drawing: Drawing, name: str) -> _Raw:
        import vl_convert

        path = outputs.derived(out.with_name(f"{out.stem}-{name}.pdf"), _OUR_PDF)
        body, end, offset = vl_convert.svg_to_pdf(drawing.svg).rpartition(b"startxref")
        save(path, body + _PDF_MARK + end + offset)  # here a comment moves no object
        return _Raw(path.name)

    if sign := re.search(r'[%#{}\\"]|\^\^', out.stem):
        raise InputError(f"TeX cannot read a chart whose name has {sign[0]}; choose another name")
    brackets = {"variable_start_string": "<<", "variable_end_string": ">>"}  # TeX needs {{
    template = _template("report.tex", finalize=_tex, **brackets)
    return template.render(report=report, pdf=pdf, raw=_Raw, ord=ord) + "\n"


def _tex(value: object) -> str:
    if isinstance(value, _Raw):
        return value
    escaped = text.one_line(str(value)).translate(_TEX_SIGNS)
    return re.sub(r"([-,])(?=\1)", r"\1{\\kern0pt}", escaped)  # two would join into one sign


def _template(name: str, **options: Any) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    ).get_template(name)
