"""Reading a tour made elsewhere, from a file or from what a program printed.

A plain table is taken at its word (`tables`). Where that gives no tour, the numbers are taken out
of whatever surrounds them (`printouts`), and each reading that fits them is tried (`readings`).

A file that cannot be understood raises InputError. One that is a tour under no reading raises
WrongAnswer, for the reading that comes nearest.
"""

import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from ...errors import InputError, WrongAnswer
from ...io import files
from ..problems import MAX_SQUARES
from . import printouts, readings, tables
from .readings import Board, Claim, Table

MAX_TEXT_BYTES = 2**26
MAX_PRINTOUT_BYTES = 2**23  # a longer text must be a plain table

_LIKELY = 0.5  # of a reading's steps are knight's moves, if that reading is what was meant
_COMMENT = re.compile(r"#(?!n/a\b|[a-z/0]+[!?]|[0-9]+ ?[:.=(\[]).*")  # not #DIV/0!, nor `Move #1:`
_NO_VALUE = re.compile(r"'(?:nan|-?inf|n/a|#.*)'")  # such a cell is the cause, whatever else fits
_COLOUR = re.compile(r"\x1b\[[0-9;]*[a-z]")
_EXPONENT = re.compile(r"\b[0-9](?:\.[0-9]{0,30})?e\+0?[0-9]\b")  # as numpy.savetxt writes


def read(path: Path, board: Board | None = None) -> Claim:
    """A text or .npy file. Without a board, it is the smallest that holds the squares."""
    if path.suffix.lower() == ".npy":
        table = _load_array(path)
        layouts = [[table]] if table.size <= MAX_PRINTOUT_BYTES else []
        return _settle(
            lambda: tables.from_table(table, board), ((t, False) for t in layouts), board
        )
    if path.suffix.lower() in (".svg", ".png"):
        raise InputError(f"{path} is a picture; give a numbered grid or a list of squares")
    return from_text(files.read_text(path, MAX_TEXT_BYTES), board)


def from_text(text: str, board: Board | None = None) -> Claim:
    """The first tour of a text, with any others in `more`. Each covers its board by legal moves."""
    text = _COMMENT.sub("", _COLOUR.sub("", unicodedata.normalize("NFKC", text).lower()))
    if "e+" in text:
        text = _EXPONENT.sub(lambda number: repr(float(number[0])), text)
    layouts = printouts.layouts(text) if len(text) <= MAX_PRINTOUT_BYTES else ()
    return _settle(lambda: tables.from_text(text, board), layouts, board)


def _settle(
    plain: Callable[[], Claim], layouts: Iterable[printouts.Layout], board: Board | None
) -> Claim:
    refusal: Exception
    try:
        claim = readings.checked(plain())
        if not claim.fault:
            return claim
        nearest, refusal = readings.fit(claim), _wrong([claim])
    except (InputError, WrongAnswer) as error:
        nearest, refusal = float(bool(_NO_VALUE.match(str(error)))), error
    for pieces, is_chess in layouts:
        claims = _read_pieces(pieces, is_chess, board)
        if claims and not any(claim.fault for claim in claims):
            return claims[0]._replace(more=tuple(claims[1:]))
        fit = max(map(readings.fit, claims), default=0) + any(not claim.fault for claim in claims)
        if fit > max(nearest, _LIKELY):
            nearest, refusal = fit, _wrong(claims)
    raise refusal


def _read_pieces(pieces: list[Table], is_chess: bool, board: Board | None) -> list[Claim]:
    """The best reading of each piece; none if the first few are nothing like tours."""
    claims: list[Claim] = []
    for piece in pieces:
        claims.append(readings.best(piece, is_chess, board))
        if len(claims) == 3 and all(readings.fit(claim) <= _LIKELY for claim in claims):
            return []
    return claims


def _wrong(claims: list[Claim]) -> WrongAnswer:
    number, claim = next((n, claim) for n, claim in enumerate(claims, 1) if claim.fault)
    which = f"tour {number:,} of {len(claims):,}: " if len(claims) > 1 else ""
    return WrongAnswer(
        which + claim.fault + (f" (read as {claim.reading})" if claim.reading else "")
    )


def _load_array(path: Path) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            array: Table = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {files.reason(error)}") from None
    except Exception:  # a damaged header raises many kinds
        raise InputError(f"{path} is not a whole .npy file of numbers") from None
    if array.size > 2 * MAX_SQUARES:
        raise InputError(f"{path} is past the limit of {MAX_SQUARES:,} squares")
    if array.dtype.kind == "f" and (abs(array) < 2**31).all() and not (array % 1).any():
        array = array.astype(np.int32)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iu" or not array.size:
        raise InputError(f"{path} must hold whole numbers, as a grid or as (row, col) pairs")
    return np.atleast_2d(np.asarray(array))
