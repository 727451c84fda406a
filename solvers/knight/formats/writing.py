"""A tour as a file. The suffix chooses the format, and large tours are written in blocks."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...errors import InputError, shown
from ...io import files, outputs
from ..problems import Tour
from ..squares import Squares
from . import drawing

_HEADER = "row,col"


def check_target(path: Path, problem: Tour) -> None:
    """Refuse a file that could not be written, before the time is spent on solving."""
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise InputError(f"cannot write {shown(path.name)}: end it in {', '.join(_WRITERS)}")
    outputs.check(path, _HEADER)
    if suffix in (".svg", ".png") and (
        problem.size > drawing.MAX_SQUARES or max(problem.rows, problem.cols) > drawing.MAX_SIDE
    ):
        raise InputError(
            f"a picture is limited to {drawing.MAX_SQUARES:,} squares and "
            f"{drawing.MAX_SIDE:,} a side; write .npy, .csv or .json instead"
        )


def save(path: Path, problem: Tour, tour: Squares) -> None:
    check_target(path, problem)
    with files.writing(path, _HEADER) as file:
        _WRITERS[path.suffix.lower()](file, problem, tour)


def _csv(file: BinaryIO, problem: Tour, tour: Squares) -> None:
    file.write(f"{_HEADER}\n".encode())
    for block in tour.blocks():
        file.write(b"%d,%d\n" * len(block) % tuple(block.ravel().tolist()))


def _json(file: BinaryIO, problem: Tour, tour: Squares) -> None:
    closed = b"true" if problem.closed else b"false"
    file.write(b'{"rows": %d, "cols": %d, "closed": %b, ' % (problem.rows, problem.cols, closed))
    file.write(b'"tour": [[%d, %d]' % tour[0])
    for block in tour[1:].blocks():
        file.write(b", [%d, %d]" * len(block) % tuple(block.ravel().tolist()))
    file.write(b"]}\n")


def _npy(file: BinaryIO, problem: Tour, tour: Squares) -> None:
    header = {"descr": "<i4", "fortran_order": False, "shape": (len(tour), 2)}
    np.lib.format.write_array_header_1_0(file, header)
    for block in tour.blocks():
        file.write(block.astype("<i4", copy=False).tobytes())


def _svg(file: BinaryIO, problem: Tour, tour: Squares) -> None:
    file.write(drawing.svg(tour, problem.rows, problem.cols, problem.closed).encode())


def _png(file: BinaryIO, problem: Tour, tour: Squares) -> None:
    drawing.image(tour, problem.rows, problem.cols, problem.closed).save(file, "PNG")


_WRITERS = {".csv": _csv, ".json": _json, ".npy": _npy, ".svg": _svg, ".png": _png}
