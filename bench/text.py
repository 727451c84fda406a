"""Numbers and users' words as people read them, for the terminal and for reports."""

import math
import re
from collections.abc import Iterable

MAX_MESSAGE_LENGTH = 300
_MARKDOWN_SIGNS = re.compile(r"([\\`*_\[\]|~$!#@])")


def one_line(text: str) -> str:
    """Text with no line breaks and no control characters, which a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def tidy(message: str) -> str:
    """A message fit for a shared file: one short line, with files named but not their folders."""
    without_folders = re.sub(r"(?<![\w.<-])(?:[A-Z]:)?(?:[/\\][\w.@~-]+)+[/\\]", "", message[:2000])
    return one_line(without_folders)[:MAX_MESSAGE_LENGTH]


def markdown(text: str) -> str:
    """Text that stays text in Markdown, in a table cell too."""
    plain = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKDOWN_SIGNS.sub(r"\\\1", plain)


def rounded(number: float) -> str:
    """Three significant digits, or all before the point, and never an exponent."""
    if number == 0 or not math.isfinite(number):
        return f"{number:g}"
    magnitude = math.floor(math.log10(abs(float(f"{number:.3g}"))))
    return f"{number:,.{max(0, 2 - magnitude)}f}"


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= scale * 0.9995:
            return f"{rounded(seconds / scale)} {unit}"
    return f"{rounded(seconds * 1e9)} ns"


def byte_count(size: float) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= scale:
            return f"{rounded(size / scale)} {unit}"
    return f"{size:.0f} B"


def factor(ratio: float) -> str:
    return f"{rounded(ratio)}×"


def counted(number: int, noun: str) -> str:
    """`1 case`, `2,000 cases`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Iterable[str]) -> str:
    first, *others = sorted(names)
    return f"{first} (and {len(others):,} more)" if others else first


def under_limit(name: str, seconds: float) -> str:
    """For what is run under several time limits."""
    return f"{name} in {seconds:g} s"
