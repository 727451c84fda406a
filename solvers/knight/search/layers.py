"""The kernels of `frontier`: from the states before a square to the states after it.

A state is a profile (see `sweep`) and a pairing, which says where the path that ends in each
slot has its other end: four bits a slot, holding slot ^ mate, so 0 where no path ends. A layer
keeps its states grouped by profile, each as a pairing and then its count in 64-bit limbs.

Profiles are stepped first, as arcs. Sorting those brings together all that leads to one new
group, which is then made in one go, with a hash table small enough to stay in the cache.

    arc:  | new profile: 32 | choice: 5 | index of the old group: 27 |
"""

from ...core.bits import ZERO, msb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import Bits, I32s, I64s, U32s, U64s, i64, u64
from .sweep import DELTA, FIELDS, MASK, NEEDY, ONE_END, OTHER_END, WANT

# A group is a row of these. ARCS and LOAD are running totals over the groups before it: of the
# arcs that lead to them, and of the old states on those arcs.
FIRST, SIZE, ARCS, LOAD, GROUP = range(5)

Arc = Bits
Profile = int
Slot = int

_GOLDEN = u64(0x9E3779B97F4A7C15)


@jit
def _profile_of(arc: Arc) -> Profile:
    return i64(arc >> 32)


@jit
def _choice_of(arc: Arc) -> int:
    return i64(arc >> 27) & 31


@jit
def _group_of(arc: Arc) -> int:
    return i64(arc) & (2**27 - 1)


@jit
def list_arcs(profiles: U32s, length: int, choices: I64s, count: int, arcs: U64s) -> int:
    """Every choice that fits every profile. Returns how many; `arcs` needs room for one more."""
    total = 0
    for number in range(count):
        choice = choices[number * FIELDS :]
        mask, want, needy, delta = choice[MASK], choice[WANT], choice[NEEDY], choice[DELTA]
        for index in range(length):
            profile = profiles[index]
            arcs[total] = (profile + delta) << 32 | number << 27 | index
            in_need = profile | profile >> 1  # a slot's low bit: does it need any link?
            total += (profile & mask == want) & (in_need & needy == needy)
    return total


@jit
def keep_viable(arcs: U64s, length: int, viable: U32s, count: int) -> int:
    """Keep the arcs that lead to a viable profile, and return how many. Both lists are sorted."""
    kept = index = cursor = 0
    while index < length and cursor < count:
        arcs[kept] = arc = arcs[index]
        profile, candidate = _profile_of(arc), viable[cursor]
        kept += profile == candidate
        index += profile <= candidate
        cursor += profile > candidate
    return kept


@jit
def list_profiles(arcs: U64s, length: int, profiles: U32s) -> int:
    """The different profiles that sorted arcs lead to. Returns how many."""
    count, last = 0, -1
    for index in range(length):
        profiles[count] = profile = _profile_of(arcs[index])
        count += profile != last
        last = profile
    return count


@jit
def plan_groups(arcs: U64s, length: int, old_groups: I64s, groups: I64s) -> int:
    """Fill in the running totals, with a last row for all. Returns the largest group's load."""
    row = load = largest = 0
    groups[ARCS] = groups[LOAD] = 0
    for index in range(length):
        if index == 0 or _profile_of(arcs[index]) != _profile_of(arcs[index - 1]):
            row += GROUP
        load += old_groups[_group_of(arcs[index]) * GROUP + SIZE]
        groups[row + ARCS], groups[row + LOAD] = index + 1, load
        largest = max(largest, load - groups[row - GROUP + LOAD])
    return largest


@jit
def table_bits(load: int) -> int:
    """A table of this many bits is at most a quarter full, so most probes are the last."""
    return msb(u64(load | 1)) + 3


@jit(inline=True)
def _joined(pairing: Bits, one: Slot, other: Slot) -> tuple[Bits, Slot]:
    """The pairing once two slots are linked, and the mate that the first one had."""
    to_one, to_other = i64(pairing >> 4 * one) & 15, i64(pairing >> 4 * other) & 15
    mate, other_mate = one ^ to_one, other ^ to_other
    apart = mate ^ other_mate
    pairing ^= u64(to_one << 4 * one ^ to_other << 4 * other)
    return pairing ^ u64((to_one ^ apart) << 4 * mate ^ (to_other ^ apart) << 4 * other_mate), mate


@jit(inline=True)
def _add_state(
    states: U64s, width: int, first: int, end: int, table: I32s, bits: int, key: Bits, old: U64s
) -> tuple[int, Bits]:
    """Add an old state's count to its new pairing. Gives the group's end and the top limb.

    The pairing is written past the end beforehand, so that new and known ones take one path.
    A table entry below `first` is left from an earlier group, and so is as good as empty.
    """
    states[end * width] = key
    for limb in range(1, width):
        states[end * width + limb] = ZERO
    probe = i64(key * _GOLDEN >> 64 - bits)  # Fibonacci hashing
    while True:
        index = table[probe] if table[probe] >= first else end
        if states[index * width] == key:
            break
        probe = (probe + 1) & ((1 << bits) - 1)
    table[probe] = index
    carry = total = ZERO
    for limb in range(1, width):
        addend = old[limb] + carry
        states[index * width + limb] = total = states[index * width + limb] + addend
        carry = u64((addend < carry) | (total < addend))
    return end + (index == end), total


@jit(inline=True)
def _fill(
    old: tuple[U64s, I64s],
    arcs: U64s,
    choices: I64s,
    groups: I64s,
    count: int,
    states: U64s,
    width: int,
    table: I32s,
    flag: Flag,
) -> tuple[int, Bits]:
    (old_states, old_groups), end, top_limbs = old, 0, ZERO
    for _ in range(count):
        first, bits = end, table_bits(groups[GROUP + LOAD] - groups[LOAD])
        for index in range(groups[ARCS], groups[GROUP + ARCS]):
            arc = arcs[index]
            choice = choices[_choice_of(arc) * FIELDS :]
            source = old_groups[_group_of(arc) * GROUP :]
            one, other = choice[ONE_END], choice[OTHER_END]
            # Linking a path's two ends makes a loop, which only the last link of all may do.
            loop = other if one != other and _profile_of(arc) else -1
            for place in range(source[FIRST], source[FIRST] + source[SIZE]):
                state = old_states[place * width :]
                key, mate = _joined(state[0], one, other)
                if mate != loop:
                    end, top = _add_state(states, width, first, end, table, bits, key, state)
                    top_limbs |= top
        groups[FIRST], groups[SIZE] = first, end - first
        groups = groups[GROUP:]
        if stopped(flag):
            break
    return end, top_limbs


@jit
def fill_groups(
    old: tuple[U64s, I64s],
    arcs: U64s,
    choices: I64s,
    groups: I64s,
    count: int,
    states: U64s,
    width: int,
    table: I32s,
    flag: Flag,
) -> tuple[int, Bits]:
    """Make the states of `count` groups. Returns how many, and the union of their top limbs."""
    if width == 2:  # the usual case gets code of its own, without the loops over limbs
        return _fill(old, arcs, choices, groups, count, states, 2, table, flag)
    return _fill(old, arcs, choices, groups, count, states, width, table, flag)
