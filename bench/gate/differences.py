"""What differs between two copies of a repository, before anything is built or run in them."""

import contextlib
import filecmp
import os
import subprocess
import tomllib
from pathlib import Path

from .copying import entries

_PIN_FILES = ("*constraints*.txt", "*requirements*.txt", "*.lock")
_LARGEST_TEXT_BYTES = 2**26


def changed(old: Path, new: Path) -> set[Path]:
    """The names of the files that differ, or that only one tree has."""
    before, after = ({file.relative_to(tree) for file in entries(tree)} for tree in (old, new))
    return (before ^ after) | {name for name in before & after if not _same(old / name, new / name)}


def _same(first: Path, second: Path) -> bool:
    if first.is_symlink() or second.is_symlink():
        return first.is_symlink() and second.is_symlink() and first.readlink() == second.readlink()
    return filecmp.cmp(first, second, shallow=False)


def match_line_ends(tree: Path, working: Path) -> None:
    """End a commit's lines as the working tree does.

    Under `core.autocrlf` a fresh checkout may not, and then an untouched file would differ.
    """
    for name in changed(tree, working) & {file.relative_to(tree) for file in entries(tree)}:
        theirs, ours = _text(tree / name), _text(working / name)
        if theirs and "\n" in ours and ours.count("\r\n") in (0, ours.count("\n")):
            ended = theirs.replace("\r\n", "\n").replace("\n", "\r\n" if "\r\n" in ours else "\n")
            (tree / name).write_bytes(ended.encode())


def _text(file: Path) -> str:
    """Empty for anything but a text file."""
    with contextlib.suppress(OSError, UnicodeDecodeError):
        if not file.is_symlink() and file.stat().st_size <= _LARGEST_TEXT_BYTES:
            text = file.read_bytes().decode()
            return "" if "\0" in text else text
    return ""


def former_names(tree: Path, working: Path, differing: set[Path]) -> dict[Path, Path]:
    """For each Python file or suite of the working tree that a commit has elsewhere, its name
    there: the file that git finds alike, or else the only one of that name that has gone."""
    names = [name for name in differing if name.suffix in (".py", ".toml")]
    gone = [name for name in names if not (working / name).exists()]
    arrived = [name for name in names if not (tree / name).exists()]
    if not gone or not arrived:
        return {}
    moves: dict[Path, Path] = {}
    for name in arrived:
        namesakes = [other for other in gone if other.name == name.name]
        moves |= {name: namesakes[0]} if len(namesakes) == 1 else {}
    # Outside a repository, so that a move that git has not been told of counts too.
    command = ["git", "diff", "--no-index", "--name-status", "-z", "-M30%", "--diff-filter=R"]
    said = subprocess.run([*command, tree, working], cwd=tree, capture_output=True, check=False)
    words = os.fsdecode(said.stdout).split("\0")
    for before, after in zip(words[1::3], words[2::3], strict=True):
        moves[Path(after).relative_to(working)] = Path(before).relative_to(tree)
    return moves


def changed_pins(old: Path, new: Path) -> list[str]:
    """The files whose pinned dependencies differ between two trees."""
    before, after = _pins(old), _pins(new)
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def _pins(tree: Path) -> dict[str, object]:
    files = (path for pattern in _PIN_FILES for path in tree.glob(pattern) if path.is_file())
    pins: dict[str, object] = {path.name: path.read_bytes() for path in files}
    with contextlib.suppress(OSError, ValueError, KeyError):
        project = tomllib.loads((tree / "pyproject.toml").read_text("utf-8"))["project"]
        pins["pyproject.toml"] = project["dependencies"]
    return pins
