"""The steps of a proof that show a side to hold by blocking alone.

`defend` walks the Maker-Breaker game as `zones` searched it, but only along the replies that hold,
and it asks that search for them. Each of the search's short cuts becomes a step:

    a pairing, twin cells, a free threat    pairs
    the maker's moves, with their replies   blocks
    a dominated move                        swap
    an image of a position met before       mirror

Nothing here is trusted. Where a search was wrong, the steps are written all the same, and refused.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core import grid
from ...core.bits import ALL, ZERO, bit, drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.types import Bits, I64s, U8s, U64s, i64
from ..game.zones import look_up, probe_pairings, prove, reduced, threat_chain
from ..problems.board import Move
from ..search.hypergraph import (
    drop_edges,
    find_dominators,
    free_threat,
    heaviest,
    keep_live,
    twinned,
    undominated,
)
from ..search.space import MAX_NODES, Space, enter_question, halted
from ..search.strain import weigh_strain
from ..search.symmetry import image, original
from ..search.transposition import MISSING, probe, store
from ..search.width import CELLS

STEPS, USED = 0, 1  # the pen's counts: of all steps so far, and of the bytes in `text`
_FULL, _SPARE = 2**24, 2**16  # bytes: where the walk halts for the text to be taken, and room left
_WRITTEN = 6  # the question in the table, and 7 with the maker to move
_PAIRS, _BLOCKS, _SWAP, _MIRROR = (
    int.from_bytes(word, "little") for word in (b" pairs", b" blocks", b" swap", b" mirror")
)
_BLANK, _NEWLINE, _DIGIT_0 = b" \n0"


class Pen(NamedTuple):
    """Where the steps go, as text."""

    text: U8s
    counts: I64s
    turns: I64s  # at 8 * a + b, the format's symmetry for "go by our a, and come back by our b"


class Defence(NamedTuple):
    """A step and its zone. With the breaker to move it follows his reply, which is in the zone."""

    step: int
    zone: Bits
    reply: Move


def new_pen(rows: int, cols: int) -> Pen:
    ours, numbered = grid.symmetries(rows, cols), mirrors(rows, cols)
    turns = np.zeros((8, 8), np.int64)
    for a, there in enumerate(ours):
        for b, back in enumerate(ours):
            turns[a, b] = numbered.index([back.index(cell) for cell in there])
    return Pen(np.empty(_FULL + _SPARE, np.uint8), np.zeros(2, np.int64), turns)


def mirrors(rows: int, cols: int) -> list[list[int]]:
    """Where each cell goes under each symmetry, as the format numbers them."""
    cells = np.arange(rows * cols).reshape(rows, cols)
    views = [cells, cells.T] if rows == cols else [cells]
    return [
        v[::down, ::right].ravel().tolist() for v in views for down in (1, -1) for right in (1, -1)
    ]


def new_notes(cells: int, dtype: Any) -> Any:
    """What `defend` keeps at each depth beside the search's own stack."""
    return np.empty(3 * cells * (cells + 2), dtype)


@jit
def defend(
    space: Space,
    stack: U64s,
    pen: Pen,
    notes: U64s,
    lines: U64s,
    count: int,
    maker: Bits,
    breaker: Bits,
    making: bool,
    avoid: Bits,
) -> Defence:
    """Write how the breaker stops all these lines. The arguments are those of `zones.prove`."""
    if pen.counts[USED] > _FULL:
        space.counters[MAX_NODES] = 0
    if halted(space):
        return Defence(0, ZERO, ZERO)
    since = enter_question(space, making)
    weights, dominators, live = stack, stack[CELLS:], stack[2 * CELLS :]
    edges, deeper = live[count:], live[2 * count :]
    pairs, zones, answers, more = notes, notes[CELLS:], notes[2 * CELLS :], notes[3 * CELLS :]
    count, wins = keep_live(lines, count, maker, breaker, live, edges)
    if drop_lowest(wins) or (making and wins):
        return Defence(0, ZERO, ZERO)
    if wins:
        step, zone, _ = defend(space, deeper, pen, more, live, count, maker, wins, True, avoid)
        return Defence(step, zone | wins, wins)
    threat = ZERO if making else threat_chain(space, edges, count, ALL, 3)
    count, twins = _list_twins(live, edges, count, dominators, pairs)
    position = reduced(space, live, edges, count, maker, dominators)
    count, cells, _, first, second, symmetry = position
    if count == 0:
        return _with_pairs(space, pen, Defence(0, ZERO, lowest(twins)), pairs, twins)
    written, zone = probe(space, first, second, _WRITTEN + making)
    if written != MISSING:
        known = _recalled(space, pen, written, zone, symmetry)
        return _with_pairs(space, pen, known, pairs, twins)

    weigh_strain(live, edges, count, weights, deeper)
    moves = undominated(dominators, cells)
    verdict, _, reply = look_up(space, position, making)
    if verdict == MISSING:
        tried = ZERO if making else moves & (threat or cells)
        verdict, zone, reply = probe_pairings(space, edges, count, weights, tried, making, avoid)
        if verdict != MISSING:
            paired = zone & ~reply
            _copy_pairs(edges[count:], paired, pairs)
            return _with_pairs(space, pen, Defence(0, reply, reply), pairs, twins | paired)

    best = free_threat(edges, count, dominators) if making else ZERO
    if not making:
        reply = reply or prove(space, deeper, live, count, maker, ZERO, False, avoid, False).move
        reply = reply or lowest(cells)
        step, zone, _ = defend(space, deeper, pen, more, live, count, maker, reply, True, avoid)
        zone |= reply
    elif best:
        its = defend(space, deeper, pen, more, live, count, maker | best, ZERO, False, best)
        pairs[lsb(best | its.reply)] = pair = best | its.reply
        step, zone, reply = _with_pairs(space, pen, Defence(its.step, its.zone, ZERO), pairs, pair)
    else:
        # Until the zones have no cell in common. A dominated move comes last, and takes a swap.
        answered, vital, zone, reply = 0, cells, ZERO, ZERO
        while vital and not halted(space):
            unrefuted = moves & vital
            move = heaviest(weights, unrefuted or vital)
            if unrefuted:
                its_maker = maker | move
                its = defend(
                    space, deeper, pen, more, live, count, its_maker, ZERO, False, unrefuted
                )
            else:
                better = lowest(dominators[lsb(move)] & moves)
                its = _swapped(space, pen, zones, answers, answered, move, better)
            zones[answered], answers[answered] = its.zone, its.step * CELLS + lsb(its.reply) % CELLS
            answered, vital, zone = answered + 1, vital & its.zone & ~move, zone | its.zone
        step = _write_blocks(space, pen, answers, answered)

    reply_cell = lsb(image(space.images, symmetry, reply))
    written = (step * 8 + symmetry) * 256 + reply_cell
    zone_image = image(space.images, symmetry, zone)
    store(space, first, second, _WRITTEN + making, written, zone_image, since)
    return _with_pairs(space, pen, Defence(step, zone, reply), pairs, twins)


@jit
def _list_twins(
    live: U64s, edges: U64s, count: int, dominators: U64s, pairs: U64s
) -> tuple[int, Bits]:
    """Pair off twins as the search does. Returns how many edges are left, and the pairs' cells."""
    paired = ZERO
    while True:
        twins = twinned(dominators, find_dominators(edges, count, dominators))
        if not twins:
            return count, paired
        count = drop_edges(live, edges, count, twins)
        while twins:
            cell, family, others = lsb(twins), ZERO, dominators[lsb(twins)]
            while others:
                family |= lowest(others) if dominators[lsb(others)] == dominators[cell] else ZERO
                others = drop_lowest(others)
            pairs[cell] = bit(cell) | lowest(drop_lowest(family))
            paired, twins = paired | pairs[cell], twins & ~family


@jit(inline=True)
def _copy_pairs(source: U64s, cells: Bits, pairs: U64s) -> None:
    """In a list of pairs, each stands under its lower cell."""
    while cells:
        pairs[lsb(cells)] = pair = source[lsb(cells)]
        cells = drop_lowest(cells) & ~pair


@jit
def _with_pairs(space: Space, pen: Pen, inner: Defence, pairs: U64s, cells: Bits) -> Defence:
    if not cells or halted(space):
        return inner
    step, zone = _begin(pen, _PAIRS, inner.step), inner.zone | cells
    while cells:
        pair = pairs[lsb(cells)]
        _write(pen, _BLANK, lsb(pair))
        _write(pen, _BLANK, lsb(drop_lowest(pair)))
        cells = drop_lowest(cells) & ~pair
    _put(pen, _NEWLINE)
    return Defence(step, zone, inner.reply)


@jit
def _recalled(space: Space, pen: Pen, written: int, zone: Bits, symmetry: int) -> Defence:
    """A defence out of the table, turned to lie as this position does."""
    step, turn = written >> 11, pen.turns[(written >> 8 & 7) * 8 + symmetry]
    if turn and not halted(space):
        step = _begin(pen, _MIRROR, step)
        _write(pen, _BLANK, turn)
        _put(pen, _NEWLINE)
    reply = bit(written & 255) if written & 255 < CELLS else ZERO
    images = space.images
    return Defence(step, original(images, symmetry, zone), original(images, symmetry, reply))


@jit
def _swapped(
    space: Space, pen: Pen, zones: U64s, answers: U64s, count: int, move: Move, better: Move
) -> Defence:
    """The answer to a dominated move: that to its dominator, with the two cells exchanged."""
    i = 0
    while i < count - 1 and zones[i] & better:
        i += 1
    step, reply = i64(answers[i]) // CELLS, bit(i64(answers[i]) % CELLS)
    if not halted(space):
        step = _begin(pen, _SWAP, step)
        _write(pen, _BLANK, lsb(move))
        _write(pen, _BLANK, lsb(better))
        _put(pen, _NEWLINE)
    return Defence(step, zones[i] & ~move | better, better if reply == move else reply)


@jit
def _write_blocks(space: Space, pen: Pen, answers: U64s, count: int) -> int:
    if halted(space):
        return 0
    step = _begin(pen, _BLOCKS, i64(answers[0]) // CELLS)
    for i in range(count):
        if i:
            _write(pen, _BLANK, i64(answers[i]) // CELLS)
        _write(pen, _BLANK, i64(answers[i]) % CELLS)
    _put(pen, _NEWLINE)
    return step


@jit
def _begin(pen: Pen, kind: int, earlier: int) -> int:
    """Start a step, which builds on an earlier one. Returns its number."""
    pen.counts[STEPS] += 1
    _write(pen, 0, pen.counts[STEPS])
    _put(pen, kind)
    _write(pen, _BLANK, earlier)
    return pen.counts[STEPS]


@jit
def _write(pen: Pen, before: int, number: int) -> None:
    _put(pen, before)
    place = 1
    while place * 10 <= number:
        place *= 10
    while place:
        _put(pen, _DIGIT_0 + number // place % 10)
        place //= 10


@jit
def _put(pen: Pen, characters: int) -> None:
    """Up to seven characters, a byte each, the first one lowest."""
    while characters:
        pen.text[pen.counts[USED]] = characters & 255
        pen.counts[USED] += 1
        characters >>= 8
