"""The pictures of answers that a run saved. Their names and contents come from outside."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from solverlab.solvers.io.files import read_bytes

from ..store.reader import numbers_in
from . import words
from .document import Picture
from .words import clipped, records

MAX_PICTURES = 16  # a task
MAX_PICTURE_BYTES = 150_000
MAX_TOTAL_BYTES = 1_200_000
_CAPTION_FIGURES = 3


class Gallery:
    def __init__(self, folders: Sequence[Path | None]) -> None:
        self._folders = folders
        self._room = MAX_TOTAL_BYTES

    def pick(self, rows: pd.DataFrame) -> list[Picture]:
        """One for each solver, of the instance that the most solvers have one of where possible.
        Solvers whose pictures are the same share it."""
        saved = rows[rows["picture"] != ""].drop_duplicates(["instance", "solver"])
        saved = saved.assign(rivals=saved.groupby("instance")["solver"].transform("size"))
        saved = saved.assign(folder=[self._folders[row] for row in saved.index])
        best = saved.sort_values(["rivals", "size"], ascending=False, kind="stable")
        found: dict[bytes, list[Any]] = {}
        for row in records(best.drop_duplicates("solver").head(MAX_PICTURES)):
            data = _read(row.folder, row.picture) if row.folder else None
            if data and (data in found or len(data) <= self._room):
                self._room -= len(data) * (data not in found)
                found.setdefault(data, []).append(row)
        return [_picture(data, owners) for data, owners in found.items()]


def _picture(data: bytes, owners: list[Any]) -> Picture:
    own = numbers_in(owners[0].figures)
    lines = [
        f"{words.figure_name(name)} {words.figure(name, value)}" for name, value in own.items()
    ]
    sharers = [clipped(row.solver) for row in owners[1:]]
    others = [f"also {words.listed(sharers)}"] if sharers else []
    return Picture(
        title=clipped(owners[0].solver),
        address="data:image/svg+xml;base64," + base64.b64encode(data).decode(),
        caption=[*others, clipped(owners[0].instance), *lines[:_CAPTION_FIGURES]],
    )


def _read(folder: Path, name: str) -> bytes | None:
    """The file, if it is a small SVG that really lies inside the folder, links followed."""
    try:
        path = (folder / name).resolve()
        inside = path.is_relative_to(folder.resolve()) and path.suffix == ".svg" and path.is_file()
        data = read_bytes(path, MAX_PICTURE_BYTES) if inside else b""
    except (OSError, ValueError, RuntimeError):  # RuntimeError: a loop of links, before 3.13
        return None
    return data if b"<svg" in data[:1000] else None
