from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.core.bits import ALL, bit, drop_lowest, low_bits, lsb, msb, popcount
from solverlab.solvers.core.jit import jit
from solverlab.solvers.core.types import Bits
from solverlab.solvers.core.wide import Word, wide

WORDS = st.integers(0, 2**128 - 1) | st.integers(0, 127).map(lambda index: 1 << index)


@jit
def facts(a: Bits, b: Bits, n: int) -> tuple[Bits, Bits, Bits, Bits, int, int, int, bool]:
    mixed = (a * b + drop_lowest(a) - (b >> n)) ^ ALL
    return mixed, a << n, bit(n), low_bits(n + 1), popcount(a), lsb(a), msb(a), a < b


WIDE_FACTS = wide({})(facts)


@given(WORDS, WORDS, st.integers(0, 127))
def test_a_wide_kernel_computes_as_python_does(a, b, n):
    lowest = (a & -a).bit_length() - 1 if a else 128
    words = ~(a * b + (a & a - 1) - (b >> n)) % 2**128, (a << n) % 2**128, 1 << n, (2 << n) - 1
    counts = a.bit_count(), lowest, a.bit_length() - 1
    assert WIDE_FACTS(Word(a), Word(b), n) == (*words, *counts, a < b)
