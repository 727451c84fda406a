import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from solverlab.solvers.core import bits, grid, rng

words = st.integers(0, 2**64 - 1)
boards = st.integers(1, 64).flatmap(
    lambda rows: st.tuples(st.just(rows), st.integers(1, 64 // rows))
)


@given(words)
@example(0)
@example(2**63)
@example(2**64 - 1)
def test_primitives_agree_with_python_integers(word):
    assert bits.popcount(word) == word.bit_count()
    assert bits.msb(word) == word.bit_length() - 1
    assert bits.lsb(word) == ((word & -word).bit_length() - 1 if word else 64)
    assert bits.lowest(word) == word & -word
    assert bits.drop_lowest(word) == word & (word - 1)
    assert bits.mul_high(word, 2**64 - 1) == word * (2**64 - 1) >> 64
    assert [bits.has(word, i) for i in range(64)] == [bool(word >> i & 1) for i in range(64)]


def test_square_63_keeps_its_sign():
    assert bits.bit(63) == 2**63
    assert [bits.low_bits(n) for n in range(65)] == [2**n - 1 for n in range(65)]


@given(boards, words, st.integers(-3, 3), st.integers(-3, 3))
@example((8, 8), 2**64 - 1, -1, 2)
@example((1, 64), 2**63, 0, -1)
@example((64, 1), 2**63, -2, 0)
def test_a_shift_never_wraps_round_an_edge(board, word, down, right):
    rows, cols = board
    squares = word & grid.full(rows, cols)
    moved = [divmod(s, cols) for s in range(rows * cols) if squares >> s & 1]
    moved = [(r + down, c + right) for r, c in moved]
    expected = sum(1 << (r * cols + c) for r, c in moved if 0 <= r < rows and 0 <= c < cols)
    can_move = grid.movable(rows, cols, down, right)
    assert grid.shift(squares, can_move, down * cols + right) == expected


def test_a_board_has_as_many_symmetries_as_its_shape():
    shapes = [(1, 1), (1, 4), (3, 4), (4, 4)]
    assert [len(grid.symmetries(*shape)) for shape in shapes] == [1, 2, 4, 8]
    assert grid.symmetries(2, 3)[0] == [0, 1, 2, 3, 4, 5]


def test_the_generator_is_splitmix64():
    state, draws = 1234567, []
    for _ in range(3):
        state, word = rng.draw(state)
        draws.append(word)
    assert draws == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_bounded_draws_are_unbiased_where_a_plain_multiplication_is_not():
    # 2**64 / bound is 8/3, so without rejection one residue of three would get a quarter of draws.
    state, bound, draws = 0, 3 * 2**61, []
    for _ in range(6000):
        state, number = rng.below(state, bound)
        draws.append(number)
    assert 0 <= min(draws) <= max(draws) < bound
    assert np.bincount([number % 3 for number in draws]).min() > 1850
