/* The twins of solvers/mnk/game/minimax.py and alphabeta.py. */
#include "../core.h"

enum { LOSS = -1, DRAW = 0, WIN = 1, ROW = 40 };

/* Sixteen bytes, so that it returns in registers. */
typedef struct {
    int32_t value, move;
    int64_t nodes;
} Found;

static inline int has_line(const Bits *through, Bits marks, int64_t cell) {
    for (const Bits *line = through + cell * ROW; *line; line++)
        if (!(*line & ~marks)) return 1;
    return 0;
}

static Found plain(const Bits *through, const int64_t *flag, Bits mine, Bits theirs, Bits free) {
    Found best = {LOSS - 1, 0, 0};
    for (Bits untried = free; untried; untried = drop_lowest(untried)) {
        int cell = lsb(untried), value;
        Bits move = lowest(untried);
        if (has_line(through, mine | move, cell)) {
            value = WIN;
        } else if (move == free || stopped(flag)) {
            value = DRAW;
        } else {
            Found reply = plain(through, flag, theirs, mine | move, free ^ move);
            value = -reply.value;
            best.nodes += reply.nodes;
        }
        best.nodes++;
        if (value > best.value) best.value = value, best.move = cell;
    }
    return best;
}

static Found pruned(const Bits *through, const int64_t *flag, Bits mine, Bits theirs, Bits free,
                    int alpha, int beta) {
    Found best = {LOSS - 1, 0, 0};
    for (Bits untried = free; untried; untried = drop_lowest(untried)) {
        int cell = lsb(untried), value;
        Bits move = lowest(untried);
        if (has_line(through, mine | move, cell)) {
            value = WIN;
        } else if (move == free || stopped(flag)) {
            value = DRAW;
        } else {
            int sure = alpha > best.value ? alpha : best.value;
            Found reply = pruned(through, flag, theirs, mine | move, free ^ move, -beta, -sure);
            value = -reply.value;
            best.nodes += reply.nodes;
        }
        best.nodes++;
        if (value > best.value) {
            best.value = value, best.move = cell;
            if (value >= beta) break;
        }
    }
    return best;
}

/* One word for Python: the nodes, then six bits of move, then two of value + 1. */
static int64_t packed(Found found) { return found.nodes << 8 | found.move << 2 | (found.value + 1); }

int64_t minimax(const Bits *through, const int64_t *flag, Bits mine, Bits theirs, Bits free) {
    return packed(plain(through, flag, mine, theirs, free));
}

int64_t alphabeta(const Bits *through, const int64_t *flag, Bits mine, Bits theirs, Bits free) {
    return packed(pruned(through, flag, mine, theirs, free, LOSS, WIN));
}
