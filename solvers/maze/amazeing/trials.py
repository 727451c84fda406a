"""The configs on which a program is tried. They use only what the assignment fixes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from .. import pattern
from ..sides import Cell, cell_text
from ..sizes import why_no_pacman

OUTPUT = "{output}"  # stands for OUTPUT_FILE in a trial's text

_TINY = ((2, 1), (1, 2), (2, 2), (3, 2), (3, 3), (5, 4))
_THIN = ((12, 1), (1, 12), (30, 2), (3, 25))
_NEAR_THE_LEAST_42 = ((8, 6), (9, 7), (10, 8))
_ORDINARY = ((20, 15), (15, 21))
_LARGE = {True: (120, 80), False: (60, 40)}  # deeper than Python's recursion may go


class Trial(NamedTuple):
    """`expects` a maze; a refusal; or, where the assignment leaves that open, only a clean end."""

    expects: Literal["maze", "refusal", "either"]
    about: str
    text: str
    cells: int
    near_42: bool = False  # then an end may lie on a "42" of another shape, and be refused


def _text(width: object, height: object, entry: Cell, exit: Cell, perfect: bool) -> str:
    return (
        f"WIDTH={width}\nHEIGHT={height}\nENTRY={cell_text(entry)}\nEXIT={cell_text(exit)}\n"
        f"OUTPUT_FILE={OUTPUT}\nPERFECT={perfect}\n"
    )


def _valid(size: Cell, perfect: bool, entry: Cell = (0, 0), exit: Cell | None = None) -> Trial:
    (width, height), kind = size, "perfect" if perfect else "Pac-Man"
    exit = exit or (width - 1, height - 1)
    about = f"{width}x{height} {kind}, {cell_text(entry)} to {cell_text(exit)}"
    is_possible = perfect or not why_no_pacman(width, height)
    text = _text(width, height, entry, exit, perfect)
    return Trial("maze" if is_possible else "either", about, text, width * height)


def _sound_trials() -> Iterator[Trial]:
    size = width, height = _ORDINARY[0]
    left, top = pattern.middle(*size)
    for perfect in (True, False):
        for each in (*_TINY, *_THIN, *_NEAR_THE_LEAST_42, *_ORDINARY, _LARGE[perfect]):
            if perfect or each == (2, 2) or not why_no_pacman(*each):
                yield _valid(each, perfect)
        yield _valid(size, perfect, (width - 1, 1), (2, height - 1))  # x and y cannot be swapped
        yield _valid(size, perfect, (1, 0), (0, 0))
        # Beside the "42", in the pockets of its digits, and on it.
        for entry, exit in (((-1, 2), (7, 2)), ((1, 1), (5, 3))):
            ends = [(left + x, top + y) for x, y in (entry, exit)]
            yield _valid(size, perfect, *ends)._replace(near_42=True)
        yield _valid(size, perfect, (left, top + 2))._replace(near_42=True)
    usual = _valid(size, True)
    lines = usual.text.splitlines(keepends=True)
    commented = "# A comment\n#WIDTH=3\n" + "".join(reversed(lines)) + "# ENTRY=1,1\n"
    yield usual._replace(about="comments, and the keys in another order", text=commented)


def _invalid_trials() -> Iterator[Trial]:
    sound = _text(12, 9, (0, 0), (11, 8), True)
    spoilt = {
        "no WIDTH": ("WIDTH=12\n", ""),
        "no EXIT": ("EXIT=11,8\n", ""),
        "no PERFECT": ("PERFECT=True\n", ""),
        "a line without =": ("HEIGHT=9", "HEIGHT 9"),
        "HEIGHT has no value": ("HEIGHT=9", "HEIGHT="),
        "WIDTH is a word": ("WIDTH=12", "WIDTH=wide"),
        "WIDTH is 0": ("WIDTH=12", "WIDTH=0"),
        "HEIGHT is negative": ("HEIGHT=9", "HEIGHT=-9"),
        "ENTRY is one number": ("ENTRY=0,0", "ENTRY=0"),
        "ENTRY is negative": ("ENTRY=0,0", "ENTRY=-1,0"),
        "EXIT is just past the right edge": ("EXIT=11,8", "EXIT=12,8"),
        "EXIT is just past the bottom": ("EXIT=11,8", "EXIT=8,9"),
        "ENTRY and EXIT are one cell": ("EXIT=11,8", "EXIT=0,0"),
    }
    for about, change in spoilt.items():
        yield Trial("refusal", about, sound.replace(*change), 12 * 9)
    yield Trial("refusal", "an empty config", "", 12 * 9 + 1)
    # The assignment does not say how a truth value may be spelt.
    yield Trial("either", "PERFECT is 'maybe'", sound.replace("True", "maybe"), 12 * 9)
    lost = sound.replace(OUTPUT, f"{OUTPUT}.folder/maze.txt")
    yield Trial("either", "OUTPUT_FILE is in a missing folder", lost, 12 * 9)


TRIALS = (*_sound_trials(), *_invalid_trials())
