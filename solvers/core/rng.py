"""Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014).

The state is one word that a kernel passes along, so it stays in a register, and a seed gives
the same draws on every machine and version. Any seed is a valid first state.

    state, choice = below(state, 4)
"""

from .bits import ZERO, mul_high
from .jit import jit
from .types import Bits, i64, u64

_GAMMA = u64(0x9E3779B97F4A7C15)
_FIRST_MIX = u64(0xBF58476D1CE4E5B9)
_SECOND_MIX = u64(0x94D049BB133111EB)


@jit
def mix(word: Bits) -> Bits:
    """Scramble a word, one to one. It also serves as a hash."""
    word = (word ^ (word >> 30)) * _FIRST_MIX
    word = (word ^ (word >> 27)) * _SECOND_MIX
    return word ^ (word >> 31)


@jit
def draw(state: Bits) -> tuple[Bits, Bits]:
    """The next state and 64 random bits."""
    state += _GAMMA
    return state, mix(state)


@jit(inline=True)
def below(state: Bits, bound: int) -> tuple[Bits, int]:
    """The next state and an unbiased draw from 0 to bound - 1, by Lemire's multiplication."""
    span = u64(bound)
    state, word = draw(state)
    # The first test almost never holds, and spares the division.
    while word * span < span and word * span < (ZERO - span) % span:
        state, word = draw(state)
    return state, i64(mul_high(word, span))
