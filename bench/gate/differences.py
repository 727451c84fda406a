"""What differs between two copies of a repository, before anything is built or run in them."""

import os
import subprocess
from pathlib import Path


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
