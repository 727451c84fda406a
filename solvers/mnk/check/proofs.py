"""The checker of a proof, in the format of docs/proofs.md.

It reads each step once and does no search. It takes nothing from the solvers, not even the list of
a board's lines. A set of cells is an integer with a bit for each, and so is a set of lines.
"""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

from ...errors import WrongAnswer, shown

FIRST_LINE = "solverlab proof 1"
MAX_CELLS = 128
MAX_STEPS = 250_000_000
MAX_LINE = 4096  # characters
_KINDS = ("defence", "holds", "wins")

Cells = int
Lines = int


class Claim(NamedTuple):
    """What a proof says that it proves."""

    rows: int
    cols: int
    k: int
    position: str
    to_move: str
    value: str
    steps: int


class Step(NamedTuple):
    """A way for us to play, with them to move. It fits a position in which we have the cells that
    it `needs`, they have none in its `zone`, and we have a mark on each line not `covered`."""

    zone: Cells
    covered: Lines
    needs: Cells = 0
    kind: str = "defence"  # or, for a plan, "holds" or "wins"


_GIVEN = Step(zone=0, covered=0)


def read_claim(file: TextIO) -> Claim:
    """The seven lines with which a proof begins."""
    if file.readline(MAX_LINE).split() != FIRST_LINE.split():
        raise WrongAnswer(f"it does not begin with {FIRST_LINE!r}")

    def field(name: str, pattern: str, meaning: str) -> str:
        words = " ".join(_words(file))
        if not (found := re.fullmatch(f"{name} ({pattern})", words)):
            raise WrongAnswer(f"the header needs {name!r} and {meaning}, not {shown(words)}")
        return found[1]

    number = "[1-9][0-9]*"
    rows, cols = map(int, field("board", f"{number}x{number}", "a size such as 3x3").split("x"))
    k = int(field("k", number, "a number"))
    if max(rows * cols, k) > MAX_CELLS:
        raise WrongAnswer(f"the board or k is past the limit of {MAX_CELLS} cells")
    position = field("position", _picture(rows, cols, "xo"), f"{rows} rows of {cols} cells")
    to_move = field("to-move", "x|o", "x or o")
    value = field("value", "win|draw|loss", "win, draw or loss")
    steps = int(field("steps", f"0|{number}", "a number"))
    if steps > MAX_STEPS:
        raise WrongAnswer(f"it has more steps than the limit of {MAX_STEPS:,}")
    return Claim(rows, cols, k, position, to_move, value, steps)


def check_steps(claim: Claim, file: TextIO, progress: Callable[[int], None] | None = None) -> None:
    """Read the rest of the proof. Raises WrongAnswer, naming the step, unless the claim follows."""
    proof = _Proof(claim)
    for number in range(1, claim.steps + 1):
        try:
            proof.add(number, _words(file))
        except WrongAnswer as fault:
            raise WrongAnswer(f"step {number}: {fault}") from None
        if progress and number % 10_000 == 0:
            progress(number)
    try:
        proof.end(_words(file))
        rest = file.read(MAX_LINE + 1)
        if rest.strip() or len(rest) > MAX_LINE:
            raise WrongAnswer("the file goes on after it")
    except WrongAnswer as fault:
        raise WrongAnswer(f"the end, after step {claim.steps}: {fault}") from None


def missing(instead: list[str]) -> str:
    return f"it is missing, and {shown(' '.join(instead))} stands in its place"


class _Proof:
    """The steps so far, and the rules by which one more follows."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.board = claim, _Board(claim.rows, claim.cols, claim.k)
        self.steps = _Steps(self.board)
        self.steps.append(_GIVEN)

    def add(self, number: int, words: list[str]) -> None:
        if words[:1] != [str(number)]:
            raise WrongAnswer(missing(words))
        match words[1:]:
            case "pairs", defence, *cells if cells and len(cells) % 2 == 0:
                step = self.pairs(self.defence(defence), cells)
            case "blocks", *answers:
                step = self.blocks(self.answers(answers, self.defence))
            case "swap", defence, first, second:
                step = self.swap(self.defence(defence), *self.board.cells_named([first, second]))
            case "mirror", earlier, symmetry:
                step = self.mirror(self.step(earlier), symmetry)
            case "holds" | "wins" as kind, picture, *answers:
                step = self.plan(kind, picture, self.answers(answers, self.step))
            case _:
                raise WrongAnswer(f"{shown(' '.join(words[1:]))} is no kind of step")
        self.steps.append(step)

    def step(self, word: str) -> Step:
        if not (word.isdecimal() and word == str(n := int(word)) and n < self.steps.count):
            raise WrongAnswer(f"{shown(word)} is not the number of an earlier step")
        return self.steps[n]

    def defence(self, word: str) -> Step:
        if word == "0":  # the usual one, so not unpacked each time
            return _GIVEN
        if (step := self.step(word)).kind != "defence":
            raise WrongAnswer(f"step {word} is a plan, where a defence is needed")
        return step

    def answers(self, words: list[str], read: Callable[[str], Step]) -> list[tuple[Step, Cells]]:
        if len(words) % 2:
            raise WrongAnswer("an answer needs both a step and a cell")
        return list(zip(map(read, words[::2]), self.board.cells_named(words[1::2]), strict=True))

    def pairs(self, defence: Step, words: list[str]) -> Step:
        # Most steps are of this kind, so one pass gathers both the cells and the lines.
        table, both, each = self.board.pairs, 0, iter(words)
        try:
            for first in each:
                both |= table[first][next(each)]
        except KeyError:
            self.board.cells_named(words)  # which raises, and says why
        zone = defence.zone | both & self.board.all_cells
        if zone.bit_count() != defence.zone.bit_count() + len(words):
            cells = self.board.cells_named(words)
            twice = next(cell for cell in cells if cell & defence.zone or cells.count(cell) > 1)
            raise WrongAnswer(f"cell {_name(twice)} is used twice")
        return Step(zone, defence.covered | both >> self.board.size)

    def blocks(self, answers: list[tuple[Step, Cells]]) -> Step:
        zone, covered, unanswered = 0, self.board.all_lines, self.board.all_cells
        for defence, cell in answers:
            zone |= defence.zone | cell
            covered &= defence.covered | self.board.through[cell]
            unanswered &= defence.zone | cell
        if unanswered:
            raise WrongAnswer(f"a move on cell {_name(unanswered)} has no answer")
        return Step(zone, covered)

    def swap(self, defence: Step, first: Cells, second: Cells) -> Step:
        def swapped(cells: Cells) -> Cells:
            return cells ^ first ^ second if bool(cells & first) != bool(cells & second) else cells

        # A line that is not near the two cells yields only lines that miss both, and they stay.
        near = self.board.near[first] | self.board.near[second]
        covered = defence.covered & ~(self.board.through[first] | self.board.through[second])
        for line in _each(defence.covered & near):
            covered |= self.board.holding(swapped(self.board.lines[line] & defence.zone))
        return Step(swapped(defence.zone), covered)

    def mirror(self, step: Step, symmetry: str) -> Step:
        if symmetry not in self.board.mirrors:
            raise WrongAnswer(f"{shown(symmetry)} is not a symmetry of this board")
        cells, lines = self.board.mirrors[symmetry]
        zone, needs = _moved(step.zone, cells), _moved(step.needs, cells)
        return Step(zone, _moved(step.covered, lines), needs, step.kind)

    def plan(self, kind: str, picture: str, answers: list[tuple[Step, Cells]]) -> Step:
        board = self.board
        if not re.fullmatch(_picture(self.claim.rows, self.claim.cols, r"+\-"), picture):
            raise WrongAnswer(f"{shown(picture)} is not a picture of this board")
        ours, theirs, free = (_marked(picture, mark) for mark in "+-.")
        if not board.has_line(ours):
            if not answers:
                raise WrongAnswer("we have no line, and it has no answers")
            if any(not line & ours and (line & free).bit_count() < 2 for line in board.runs):
                raise WrongAnswer("they have a line, or can complete one")
            unanswered = free
            for step, cell in answers:
                if cell & theirs or not self.fits(step, ours | cell, theirs, kind == "wins"):
                    raise WrongAnswer(f"the answer on cell {_name(cell)} does not fit")
                unanswered &= step.zone | cell
            if unanswered:
                raise WrongAnswer(f"a move on cell {_name(unanswered)} has no answer")
        return Step(ours | free, board.all_lines, ours, "wins" if kind == "wins" else "holds")

    def fits(self, step: Step, ours: Cells, theirs: Cells, must_win: bool) -> bool:
        if step.needs & ~ours or step.zone & theirs or (must_win and step.kind != "wins"):
            return False
        uncovered = self.board.all_lines & ~step.covered
        return all(self.board.lines[line] & ours for line in _each(uncovered))

    def end(self, words: list[str]) -> None:
        """The claim, from a step for the side to move, for the other side, or for both."""
        board, position, value = self.board, self.claim.position, self.claim.value
        mover, free = _marked(position, self.claim.to_move), _marked(position, ".")
        other = board.all_cells & ~(mover | free)
        if board.has_line(mover) or (board.has_line(other) and value != "loss"):
            raise WrongAnswer("the position already holds a line that rules this value out")
        match value, *words:
            case "win", "end", for_mover, move:
                for_other = ""
            case "loss", "end", for_other:
                for_mover = ""
            case "draw", "end", for_mover, move, for_other:
                pass
            case "draw", "end" if not free:
                return
            case _:
                raise WrongAnswer(f"{shown(' '.join(words))} does not end the proof of a {value}")
        if for_mover:
            (cell,) = board.cells_named([move])
            if not cell & free:
                raise WrongAnswer(f"cell {move} is not free")
            if not self.fits(self.step(for_mover), mover | cell, other, value == "win"):
                raise WrongAnswer(f"step {for_mover} does not prove it for the side to move")
        if for_other and not self.fits(self.step(for_other), other, mover, value == "loss"):
            raise WrongAnswer(f"step {for_other} does not prove it for the other side")


class _Steps:
    """A list of steps, packed into bytes, as a proof may have hundreds of millions."""

    def __init__(self, board: "_Board") -> None:
        self.board, self.data, self.count = board, bytearray(), 0
        self.width = (2 + board.size + max(board.size, len(board.lines)) + 7) // 8

    def append(self, step: Step) -> None:
        zone, covered, needs, kind = step
        rest = covered if kind == "defence" else needs  # the kind settles the other
        bits = (rest << self.board.size | zone) << 2 | _KINDS.index(kind)
        self.data += bits.to_bytes(self.width)
        self.count += 1

    def __getitem__(self, number: int) -> Step:
        board, start = self.board, number * self.width
        bits = int.from_bytes(self.data[start : start + self.width])
        rest, zone, kind = bits >> 2 + board.size, bits >> 2 & board.all_cells, bits & 3
        return Step(zone, board.all_lines, rest, _KINDS[kind]) if kind else Step(zone, rest)


class _Board:
    """The cells, lines and symmetries. Its tables go from one bit, a cell or a line, to a set."""

    def __init__(self, rows: int, cols: int, k: int) -> None:
        at = {(row, col): 1 << row * cols + col for row in range(rows) for col in range(cols)}
        self.size, self.all_cells = len(at), sum(at.values())
        self.names = {str(_name(cell)): cell for cell in at.values()}
        self.runs = {
            sum(at[row + i * down, col + i * right] for i in range(k))
            for row, col in at
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
            if (row + (k - 1) * down, col + (k - 1) * right) in at
        }
        self.lines = {1 << index: run for index, run in enumerate(self.runs)}
        self.all_lines = sum(self.lines)
        self.holding = functools.lru_cache(2**16)(self._holding)
        self.through = {cell: self.holding(cell) for cell in at.values()}
        self.pairs = {  # by the names of two cells: their bits, and above them the lines with both
            first: {
                second: (self.through[a] & self.through[b]) << self.size | a | b
                for second, b in self.names.items()
            }
            for first, a in self.names.items()
        }
        # The lines that share two cells with a line through a cell, or go through it themselves.
        self.near = dict(self.through)
        for line, run in self.lines.items():
            for other in self.runs:
                for cell in _each(other if (run & other).bit_count() > 1 else 0):
                    self.near[cell] |= line
        self.mirrors = {}
        for symmetry in range(1, 8 if rows == cols else 4):
            cells = {}
            for (row, col), cell in at.items():
                x = cols - 1 - col if symmetry & 1 else col
                y = rows - 1 - row if symmetry & 2 else row
                cells[cell] = at[x, y] if symmetry & 4 else at[y, x]
            lines = {line: self.holding(_moved(run, cells)) for line, run in self.lines.items()}
            self.mirrors[str(symmetry)] = cells, lines

    def cells_named(self, words: list[str]) -> list[Cells]:
        try:
            return list(map(self.names.__getitem__, words))
        except KeyError as error:
            raise WrongAnswer(f"{shown(error.args[0])} is not a cell of this board") from None

    def has_line(self, marks: Cells) -> bool:
        return any(run & marks == run for run in self.runs)

    def _holding(self, cells: Cells) -> Lines:
        """The lines that hold all of these cells."""
        return sum(line for line, run in self.lines.items() if run & cells == cells)


def _words(file: TextIO) -> list[str]:
    line = file.readline(MAX_LINE + 1)
    if not line:
        raise WrongAnswer("the file ends too soon")
    if len(line) > MAX_LINE and not line.endswith("\n"):
        raise WrongAnswer(f"a line is longer than the limit of {MAX_LINE:,} characters")
    return line.split()


def _picture(rows: int, cols: int, marks: str) -> str:
    """The pattern for a board's rows, with a slash between them."""
    row = f"[.{marks}]{{{cols}}}"
    return f"{row}(?:/{row}){{{rows - 1}}}"


def _marked(picture: str, mark: str) -> Cells:
    return sum(1 << cell for cell, its in enumerate(picture.replace("/", "")) if its == mark)


def _each(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits)
        bits ^= lowest


def _moved(bits: int, images: dict[int, int]) -> int:
    return sum(map(images.__getitem__, _each(bits)))


def _name(cells: Cells) -> int:
    """The number of one of these cells."""
    return cells.bit_length() - 1
