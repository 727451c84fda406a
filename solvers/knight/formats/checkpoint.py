"""A count's standing in a file, from which a later run goes on.

The file is a ZIP archive, whose checksums find any damage. It holds the packed states, and
`about`: JSON that names the count and says how far it is.
"""

import json
import os
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...io import files
from ..problems import Count

Piece = NDArray[np.uint64]

_FORMAT = "solverlab count 1"  # a change to the sweep's steps, slices or packing needs a new one
_SECONDS_APART = 10.0


class Standing(NamedTuple):
    stages: int
    nodes: int
    peak_states: int
    pieces: list[Piece]


class Checkpoint:
    """The file of one count. Without a path, nothing is kept."""

    def __init__(self, path: Path | None, problem: Count) -> None:
        self._path = path
        self._count = Count((problem.rows, problem.cols), problem.start, problem.closed).name
        self._due = monotonic()  # at once, so that a file that cannot be written costs no work

    def load(self) -> Standing | None:
        """What an earlier run saved. Any other file is refused, and so is never replaced."""
        if not self._path or not os.path.exists(self._path):
            return None
        try:
            with zipfile.ZipFile(self._path) as archive:
                about = json.loads(archive.read("about"))
                if (about["format"], about["count"]) == (_FORMAT, self._count):
                    self._due += _SECONDS_APART
                    pieces = [
                        np.frombuffer(archive.read(str(number)), "<u8").copy()
                        for number in range(about["pieces"])
                    ]
                    return Standing(about["stages"], about["nodes"], about["peak_states"], pieces)
                why = f"it holds the count of {about['count']}, not {self._count}"
                if about["format"] != _FORMAT:
                    why = "another version of Solverlab wrote it"
        except OSError as error:
            why = files.reason(error)
        except (
            zipfile.BadZipFile,
            zlib.error,
            NotImplementedError,
            EOFError,
            KeyError,
            TypeError,
            ValueError,
        ):
            why = "it is damaged, or is no checkpoint of a count"
        raise InputError(f"cannot resume from {self._path}: {why}")

    def save_if_due(self, standing: Standing) -> None:
        if not self._path or monotonic() < self._due:
            return
        with ThreadPoolExecutor(1) as pool:  # after Ctrl-C, Python lets such a thread finish
            pool.submit(self._write, self._path, standing).result()
        self._due = monotonic() + _SECONDS_APART

    def _write(self, path: Path, standing: Standing) -> None:
        about = {"format": _FORMAT, "count": self._count} | standing._asdict()
        with files.writing(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr("about", json.dumps(about | {"pieces": len(standing.pieces)}))
            for number, piece in enumerate(standing.pieces):
                archive.writestr(str(number), piece.astype("<u8", copy=False).tobytes())

    def remove(self) -> None:
        """The count is over."""
        if self._path:
            self._path.resolve().unlink(missing_ok=True)
