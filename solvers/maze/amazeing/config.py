"""The A-Maze-ing config: one KEY=VALUE a line, and `#` starts a comment."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...errors import InputError, shown
from ...io.files import StrPath, read_text
from ...io.literals import literal
from .settings import Settings, parse_settings

MAX_BYTES = 2**20
_MAX_NOTES = 20

_FIELDS = {
    "WIDTH": "width",
    "HEIGHT": "height",
    "ENTRY": "entry",
    "EXIT": "exit",
    "OUTPUT_FILE": "output_file",
    "PERFECT": "perfect",
    "SEED": "seed",
    "ALGORITHM": "carver",
}
_KEYS = {key.replace("_", ""): key for key in _FIELDS}
_UNSET = {"SEED": ("", "none", "null", "random"), "ALGORITHM": ("", "none", "null")}
_QUOTES = "\"'“”‘’"  # noqa: RUF001
_COMMENT = re.compile(r"#|\s(?://(?!\S*/)|;(?!\s*[0-9]))")  # not `3 ; 4` or `//host/file`
_QUOTED = re.compile(r"""(?:["“”]([^"“”]*)["“”]|['‘’]([^'‘’]*)['‘’])(.*)""")  # noqa: RUF001
_BRACKETED = re.compile(r"[(\[{<]([^()\[\]{}<>]*)[)\]}>]")
_SECTION = re.compile(r"\[[\w .-]*\]")


class Config(NamedTuple):
    settings: Settings
    output_file: str
    notes: tuple[str, ...]  # on the lines that were not used


def read_config(path: StrPath, overrides: Mapping[str, object] = {}) -> Config:
    return parse_config(read_text(path, MAX_BYTES), overrides, str(path))


def parse_config(text: str, overrides: Mapping[str, object] = {}, name: str = "config") -> Config:
    """A config's meaning. `overrides` that are not None stand in for its keys, by field name."""
    if len(text) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MiB")
    values: dict[str, object] = {"pattern": True}
    values |= {field: value for field, value in overrides.items() if value is not None}
    (lines, notes), origins = _settings(text, name), {}
    for key, (place, value) in lines.items():
        if _FIELDS[key] in values:
            continue
        origins[_FIELDS[key]] = where = f"{name}, {place}"
        if not value and key not in _UNSET:
            raise InputError(f"{where}: {key} has no value")
        if key == "OUTPUT_FILE" and not value.isprintable():
            raise InputError(f"{where}: {shown(value)} is no file name")
        if key == "SEED" and "=" in value.rstrip("="):
            raise InputError(f"{where}: {shown(value)} holds another key; give each its own line")
        values[_FIELDS[key]] = None if value.lower() in _UNSET.get(key, ()) else value
    missing = [key for key, field in _FIELDS.items() if field not in values and key not in _UNSET]
    if missing:
        hints = "".join(f"; {note}" for note in notes if note.rstrip("?").endswith(tuple(missing)))
        raise InputError(f"{name}: no line sets {', '.join(missing)}{hints}")
    told = tuple(f"{name}, {note}" for note in notes)
    return Config(parse_settings(values, origins), str(values["output_file"]), told)


def _settings(text: str, name: str) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """The place and value of each key that we know, and a note on each other one."""
    found: dict[str, tuple[str, str]] = {}
    notes: list[str] = []
    for place, written, value in _assignments(text, name):
        letters = re.sub(rf"[\s_{_QUOTES}-]", "", written.upper()).removeprefix("EXPORT")
        if (key := _KEYS.get(letters)) is None:
            if len(notes) < _MAX_NOTES:
                notes.append(f"{place}: {shown(written.strip())} is not used{_guess(letters)}")
            continue
        if key in ("ENTRY", "EXIT"):
            value = re.sub(rf"[\s{_QUOTES}]+", " ", value).strip()
        if key in found and found[key][1].lower() != value.lower():
            raise InputError(f"{name}, {place}: {key} is already set otherwise on {found[key][0]}")
        found[key] = place, value
    return found, notes


def _guess(letters: str) -> str:
    near = difflib.get_close_matches(letters[:100], _KEYS, n=1)
    return f"; did you mean {_KEYS[near[0]]}?" if near else ""


def _assignments(text: str, name: str) -> Iterator[tuple[str, str, str]]:
    """Each key as it is written, after its place and before its value."""
    if isinstance(keys := literal(text), dict):
        for number, (key, given) in enumerate(keys.items(), 1):
            yield f"key {number}", str(key), str(given)
        return
    for number, line in enumerate(re.split(r"\r\n?|\n", text.lstrip("\ufeff")), 1):
        where, code = f"{name}, line {number}", line.partition("#")[0].strip()
        if code.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise InputError(f"{where}: {shown(code)} is the mark of an unresolved merge conflict")
        if not code or code.startswith((";", "//")) or _SECTION.fullmatch(code):
            continue
        if "=" not in code:
            raise InputError(f"{where}: expected KEY=VALUE, not {shown(code)}")
        written, _, rest = line.partition("=")
        yield f"line {number}", written, _value(rest)


def _value(text: str) -> str:
    """What follows the `=`, without a comment, quotes or brackets."""
    plain = _without_comment(text)
    if bracketed := _BRACKETED.fullmatch(plain):
        text = plain = bracketed[1].strip()
    quoted = _QUOTED.fullmatch(text.strip())
    if quoted and not _without_comment(quoted[3]):
        return (quoted[1] or quoted[2] or "").strip()
    return plain


def _without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0].strip().rstrip(";,").strip()
