"""The steps of a proof in the real game, where our own lines count.

We are the side that the proof speaks for. A plan answers their moves, the likeliest first, until
each of them lies outside some answer's zone. A search says which move of ours is good, and is not
trusted. Where blocking alone is enough, `defences` takes over.
"""

import functools
from collections import defaultdict
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from ...core.bits import popcount
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...errors import WrongAnswer
from ..check.proofs import MAX_STEPS
from ..game import proof_number, zones
from ..problems.board import Cell, Move, cells_of
from ..problems.game import Game, Verdict, board_of
from ..search.board import line_array
from ..search.hypergraph import heaviest, weigh
from ..search.sharing import SharedWorkspace
from ..search.space import Space
from ..search.tactics import UNLIMITED, list_edges
from ..search.width import CELLS
from ..search.workspace import NO_LIMIT, Halted, Workspace
from .defences import STEPS, USED, defend, mirrors, new_notes, new_pen


class TooLong(Exception):
    """The proof has passed the limit on steps."""


class Plan(NamedTuple):
    """A step, and the free cells that it relies on."""

    step: int
    zone: Bits


class Writer:
    """Writes the steps of one proof, with what the workspace's table already knows.

    With `best_first`, winning moves come from `proof-number`, and otherwise from `zones`.
    """

    def __init__(
        self,
        game: Game,
        workspace: SharedWorkspace,
        best_first: bool,
        file: BinaryIO,
        progress: Callable[[int], None],
    ) -> None:
        self._board, self._game = board_of(game), game
        self._workspace, self._file, self._progress = workspace, file, progress
        self._best_first = Workspace(self._board, workspace.budget) if best_first else None
        self._lines = line_array(game.rows, game.cols, game.k)
        self._all = (1 << game.size) - 1
        self._pen = new_pen(game.rows, game.cols)
        self._notes = new_notes(workspace.width.cells, workspace.width.dtype)
        self._mirrors = mirrors(game.rows, game.cols)
        self._image = functools.lru_cache(2**16)(self._mirrored)
        # By our marks, and whether it wins. A plan serves wherever they have no mark in its zone.
        self._plans: dict[tuple[Bits, bool], list[Plan]] = defaultdict(list)
        self.steps = 0

    def prove(self, verdict: Verdict) -> None:
        """Write all steps and the end. Raises WrongAnswer, TooLong or Halted."""
        (value, move), (*_, mine, theirs, free) = verdict, self._board
        if move is None:
            words = [self._write_plan(theirs, 0, True, [])] if value == "loss" else []
        else:
            after, empty = mine | 1 << move, free == self._all
            sides = {
                "win": [(after, theirs, True)],
                "loss": [(theirs, mine, True)],
                # An extra mark never hurts, so on an empty board one step serves both sides.
                "draw": [(after, theirs, False)] * (not empty) + [(theirs, mine, False)],
            }[value]
            for ours, its, winning in sides:
                if not self._has_line(ours) and self._ask(its, ours, False, winning)[0]:
                    raise WrongAnswer(f"a second search denies the {value} with cell {move}")
            self._workspace.alone = True
            steps = [self._plan(*side, 0).step for side in sides]
            words = [steps[0], move] * (value != "loss") + [steps[-1]] * (value != "win")
        self._file.write(" ".join(["end", *map(str, words)]).encode() + b"\n")

    def _ask(self, mine: Bits, theirs: Bits, our_turn: bool, winning: bool) -> tuple[bool, Move]:
        """Does the side to move succeed, and how? We attack if we are `winning`, else they do."""
        attacking = our_turn == winning
        if winning and self._best_first:
            return proof_number.ask(self._best_first, mine, theirs, attacking)
        return self._workspace.run(zones.search, mine, theirs, attacking, False)

    def _plan(self, ours: Bits, theirs: Bits, winning: bool, avoid: Bits) -> Plan:
        """With them to move. The zone is best kept off `avoid`, which waits for other answers."""
        if known := self._recalled(ours, theirs, winning):
            return known
        run, free = self._workspace.run, self._all & ~(ours | theirs)
        move, wins, won = run(_look, ours, theirs, free)
        if won:
            return Plan(self._write_plan(ours, 0, True, []), 0)
        # With a threat of ours on the board they have one move, and a plan is the shorter way.
        forcing = wins and free.bit_count() > 2
        if not (winning or forcing) and (blocked := self._defence(ours, theirs, avoid)):
            return blocked
        answers, unanswered, zone = [], free, 0
        while unanswered:
            cell, its = self._answer(ours, theirs | move, winning, unanswered | avoid)
            answers += [its.step, cell]
            zone |= its.zone | 1 << cell
            unanswered &= (its.zone | 1 << cell) & ~move
            move = run(_look, ours, theirs, unanswered)[0] if unanswered else 0
        zone = run(_guarded, ours, theirs, zone, avoid)
        return Plan(self._write_plan(ours, zone, winning, answers), zone)

    def _answer(self, ours: Bits, theirs: Bits, winning: bool, avoid: Bits) -> tuple[Cell, Plan]:
        """Our move, and what follows it. One that has a plan already comes before any search."""
        free = self._all & ~(ours | theirs)
        for cell in cells_of(free):
            for plan in self._plans.get((ours | 1 << cell, winning), ()):
                if not plan.zone & theirs:
                    return cell, plan
        succeeds, move = self._ask(ours, theirs, True, winning)
        if not succeeds or not free:
            raise WrongAnswer("the search contradicts itself")
        cell = (move or free).bit_length() - 1
        return cell, self._plan(ours | 1 << cell, theirs, winning, avoid)

    def _defence(self, ours: Bits, theirs: Bits, avoid: Bits) -> Plan | None:
        workspace, pen = self._workspace, self._pen
        position = self._lines, len(self._lines), theirs, ours, True, avoid or self._all
        if workspace.run(zones.prove, *position, False).verdict != zones.HOLDS:
            return None
        while True:
            pen.counts[STEPS], pen.counts[USED] = self.steps, 0
            try:
                step, zone, _ = workspace.run(defend, pen, self._notes, *position)
                break
            except Halted:  # for its text to be taken; the table knows what is written
                if workspace.budget.expired:
                    raise
                workspace.allow(NO_LIMIT)
            finally:
                self._append(pen.text[: pen.counts[USED]].data, int(pen.counts[STEPS]))
        self._plans[ours, False].append(plan := Plan(step, zone))
        return plan

    def _recalled(self, ours: Bits, theirs: Bits, winning: bool) -> Plan | None:
        for symmetry, targets in enumerate(self._mirrors):
            plans = self._plans.get((self._image(ours, symmetry), winning), ())
            for step, zone in plans:
                if not zone & self._image(theirs, symmetry):
                    back = self._mirrors.index([targets.index(i) for i in range(len(targets))])
                    if back:
                        step, zone = self._write("mirror", step, back), self._image(zone, back)
                        self._plans[ours, winning].append(Plan(step, zone))
                    return Plan(step, zone)
        return None

    def _mirrored(self, cells: Bits, symmetry: int) -> Bits:
        return sum(1 << self._mirrors[symmetry][cell] for cell in cells_of(cells))

    def _has_line(self, marks: Bits) -> bool:
        return any(line & marks == line for line in self._board.lines)

    def _write_plan(self, ours: Bits, zone: Bits, winning: bool, answers: list[int]) -> int:
        size, cols = self._game.size, self._game.cols
        cells = "".join("+" if ours >> i & 1 else "-."[zone >> i & 1] for i in range(size))
        picture = "/".join(cells[start : start + cols] for start in range(0, size, cols))
        step = self._write("wins" if winning else "holds", picture, *answers)
        self._plans[ours, winning].append(Plan(step, zone))
        return step

    def _write(self, *words: object) -> int:
        step = self.steps + 1
        self._append(" ".join(map(str, (step, *words))).encode() + b"\n", step)
        return step

    def _append(self, text: bytes | memoryview, steps: int) -> None:
        if steps > MAX_STEPS:
            raise TooLong
        self._file.write(text)
        if steps >> 12 != self.steps >> 12:
            self._progress(steps)
        self.steps = steps


@jit
def _look(
    space: Space, stack: U64s, ours: Bits, theirs: Bits, moves: Bits
) -> tuple[Move, Bits, bool]:
    """The likeliest of their moves, the cells that complete a line of ours, and have we one?"""
    weights, edges = stack, stack[CELLS:]
    count, wins, _ = list_edges(space, edges, ours, theirs, UNLIMITED)
    won = False
    for i in range(count):
        won |= not edges[i]
    count += list_edges(space, edges[count:], theirs, ours, UNLIMITED)[0]
    weigh(edges, count, weights)
    return heaviest(weights, wins & moves or moves), wins, won


@jit
def _guarded(space: Space, stack: U64s, ours: Bits, theirs: Bits, zone: Bits, avoid: Bits) -> Bits:
    """The zone, grown until it has two cells of each of their lines. With every cell outside it,
    they would then still be unable to win at once."""
    weights, edges = stack, stack[CELLS:]
    count = 0
    for i in range(space.line_count):
        edges[count] = space.lines[i] & ~theirs
        count += space.lines[i] & ours == 0
    weigh(edges, count, weights)
    for i in range(count):
        while popcount(edges[i] & zone) < 2 and edges[i] & ~zone:
            zone |= heaviest(weights, edges[i] & ~zone & ~avoid or edges[i] & ~zone)
    return zone
