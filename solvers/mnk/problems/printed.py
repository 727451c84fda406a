"""A position's value and move, as a program prints them."""

import re

from ...errors import WrongAnswer, shown

_TAIL = 300  # characters; the answer comes last
_WORD = re.compile(r"[a-z]+|[+-]?\d+(?:\.\d+)?")
_VALUES = {
    word: value
    for value, words in {
        "win": "win wins 1 +1 1.0",
        "draw": "draw draws tie 0 0.0",
        "loss": "loss lose loses -1 -1.0",
    }.items()
    for word in words.split()
}


def read_verdict(text: str, finished: bool) -> tuple[str, int | tuple[int, int] | None]:
    """The value, as a word or 1, 0 or -1, and then a cell's number, or its row and column."""
    lines = text[-_TAIL:].lower().strip().splitlines() or [""]
    words, last_line = _meaningful(" ".join(lines)), _meaningful(lines[-1])
    named = [at for at, word in enumerate(words) if word.isalpha()]
    if named and len(words) - named[-1] <= 3:
        value, *move = words[named[-1] :]
    elif len(last_line) == 3 and last_line[0] in _VALUES:
        value, *move = last_line
    else:
        value, *move = words[-2:] or [""]
    if value in _VALUES and finished:
        return _VALUES[value], None
    if value in _VALUES and len(move) in (1, 2) and all(map(str.isdecimal, move)):
        return _VALUES[value], int(move[0]) if len(move) == 1 else (int(move[0]), int(move[1]))
    ending = shown(text.strip()[-40:])
    raise WrongAnswer(f"the output must end with the value and the move, as in 'draw 4': {ending}")


def _meaningful(text: str) -> list[str]:
    """The numbers, and the words that name a value."""
    return [word for word in _WORD.findall(text) if word in _VALUES or not word.isalpha()]
