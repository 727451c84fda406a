/* The C side of solvers/core, for the twins. */
#include <stdint.h>

typedef uint64_t Bits;

#define popcount(bits) __builtin_popcountll(bits)
#define lsb(bits) __builtin_ctzll(bits)
#define bit(index) ((Bits)1 << ((index) & 63))
#define lowest(bits) ((bits) & -(bits))
#define drop_lowest(bits) ((bits) & ((bits) - 1))

static inline int stopped(const int64_t *flag) { return __atomic_load_n(flag, __ATOMIC_RELAXED) != 0; }

static inline int poll(const int64_t *flag, int64_t nodes) { return !(nodes & 65535) && stopped(flag); }

static inline Bits draw(Bits *state) {
    Bits word = *state += 0x9E3779B97F4A7C15u;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9u;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBu;
    return word ^ (word >> 31);
}

static inline int64_t below(Bits *state, Bits bound) {
    Bits word = draw(state);
    while (word * bound < bound && word * bound < -bound % bound) word = draw(state);
    return (int64_t)(((unsigned __int128)word * bound) >> 64);
}
