"""Taking the numbers out of whatever a program prints around a tour.

Nothing tells a title's numbers from a tour's, so there are a few ways to drop the words, to pick
the numbers and to group the lines. Each combination is a layout, and the checker has the last word.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from .readings import Table, counts

Line = list[int]


class Layout(NamedTuple):
    tables: list[Table]  # one for each tour
    is_chess: bool = False
    left_over: dict[int, str] | None = None  # the other lines that look like data, by number


_SMALLEST_TOUR = 12
# Sizes, type names, dates and the like, whose digits belong to no square.
_NOISE = re.compile(
    r"\b[0-9]+ ?[x×*] ?[0-9]+\b|\b(?:u?int|float)[0-9]+|shape=\([^)\n]*\)|(?<=[0-9])\.0*(?![0-9])"
    r"|\b20[0-9]{2}-[01][0-9]-[0-3][0-9]t?|\b[0-2][0-9]:[0-5][0-9]:[0-5][0-9](?:,[0-9]{3})?\b"
)
_CELL = r"(?<![0-9.])(?:(?<![0-9a-z)\]-])-)?[0-9]{1,9}(?![0-9]|\.[0-9])"
_NUMBER = re.compile(_CELL)
_PAIR = re.compile(rf"[(\[{{] *({_CELL}) *[,; ] *({_CELL}) *[)\]}}]|({_CELL}), ?({_CELL})")
_SQUARE = re.compile(r"(?<![a-mo-z])(?<![a-z]n)([a-z])([0-9]{1,4})(?![0-9])")
_RULED = re.compile(r"\s*+[\W_]++")
_LABEL = re.compile(r"^.*[:=]", re.MULTILINE)
_WORDED = re.compile(r"^.*[a-z]{2}(?![0-9]).*", re.MULTILINE)


def _numbers(line: str) -> Line:
    return [int(number) for number in _NUMBER.findall(line)]


def _pairs(line: str) -> Line:
    return [int(number) for pair in _PAIR.findall(line) for number in pair if number]


def _squares(line: str) -> Line:
    found = _SQUARE.findall(line)
    return [number for file, rank in found for number in (ord(file) - ord("a"), int(rank))]


def is_long(line: str) -> bool:
    """Has it enough numbers for a tour, whatever words it has?"""
    return len(_numbers(_NOISE.sub(" ", line[:1000]))) >= _SMALLEST_TOUR


def _data_lines(text: str) -> dict[int, tuple[str, int]]:
    """The lines with no words or with many numbers, each with its count of them. An axis is no
    data, and nor is a row of the board before the search."""
    found = {}
    for number, line in enumerate(text.split("\n"), 1):
        numbers = _numbers(line)
        is_frame = _is_axis(numbers, _numbers) or len(set(numbers)) < 3 <= len(numbers)
        if numbers and not is_frame and (is_long(line) or not _WORDED.match(line)):
            found[number] = line, len(numbers) + len(_squares(line))
    return found


def _even_runs(lines: list[Line]) -> list[list[Line]]:
    """Lines of one length that follow each other."""
    return [list(run) for length, run in groupby(lines, len) if length]


def _spaced_runs(lines: list[Line]) -> list[list[Line]]:
    """Likewise, across ruled and empty lines."""
    return _even_runs([line for line in lines if line])


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    return [list(run) for is_filled, run in groupby(lines, bool) if is_filled]


def _single_lines(lines: list[Line]) -> list[list[Line]]:
    return [[line] for line in lines if line]


def _stacked_grids(lines: list[Line]) -> list[list[Line]]:
    """Grids with nothing between them, each of which has the highest number once."""
    grids = []
    for run in _spaced_runs(lines):
        highest = max(map(max, run))
        height = max(1, (highest + 1) // len(run[0]))
        is_stack = height > 2 and sum(highest in line for line in run) * height == len(run)
        grids += (
            [run[top : top + height] for top in range(0, len(run), height)] if is_stack else [run]
        )
    return grids


_GROUPINGS = (_even_runs, _spaced_runs, _paragraphs, _single_lines, _stacked_grids)
_PICKERS: tuple[Callable[[str], Line], ...] = (_squares, _numbers, _pairs)


def layouts(text: str) -> Iterator[Layout]:
    """The different ways to see tables in a text that is in lower case."""
    text = _NOISE.sub(" ", text)
    unlabelled, seen, data = _LABEL.sub("", text), set(), _data_lines(text)
    for cleaned in dict.fromkeys((unlabelled, text, _WORDED.sub("", unlabelled))):
        for pick in _PICKERS:
            picked = [(pick(line), _RULED.fullmatch(line)) for line in cleaned.split("\n")]
            # A ruled line may part two tours, or two rows of one.
            with_rules = [line for line, _ in picked if not _is_axis(line, pick)]
            without = [line for line, is_rule in picked if not (is_rule or _is_axis(line, pick))]
            for lines, group in product((without, with_rules), _GROUPINGS):
                groups = _large(group(lines))
                tables = list(map(_table, groups))
                mark = hash(tuple((table.shape, table.tobytes()) for table in tables))
                if tables and mark not in seen:
                    seen.add(mark)
                    used = {id(line) for group in groups for line in group}
                    least = 2 if max(len(line) for line in groups[0]) <= 2 else 3
                    left_over = {
                        number: line
                        for number, (line, count) in data.items()
                        if count >= least and id(picked[number - 1][0]) not in used
                    }
                    yield Layout(tables, pick is _squares, left_over)


def _is_axis(line: Line, pick: object) -> bool:
    return pick is _numbers and len(line) > 3 and counts(np.array(line))


def _large(groups: list[list[Line]]) -> list[list[Line]]:
    """The groups that are large enough to be tours, but not the board before the search."""
    numbers = [[number for line in group for number in line] for group in groups]
    least = max(_SMALLEST_TOUR, max(map(len, numbers), default=0) / 6)  # a move has up to 5 numbers
    return [
        group
        for group, each in zip(groups, numbers, strict=True)
        if len(each) >= least and np.count_nonzero(each != np.median(each)) > 1
    ]


def _table(group: list[Line]) -> Table:
    """Uneven lines are one line that was wrapped."""
    is_even = len({len(line) for line in group}) == 1
    return np.concatenate(group).reshape(len(group) if is_even else 1, -1)
