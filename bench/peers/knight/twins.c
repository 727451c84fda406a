/* C twins of the knight's kernels: the same searches, node for node. */
#include "../core.h"

typedef struct { int64_t tours, nodes; } Tally;

static Tally recurse(const Bits *attacks, int64_t square, Bits free, Bits ends, const int64_t *flag) {
    Bits moves = attacks[square] & free;
    if (!moves) return (Tally){!free && ends >> square & 1, 1};
    Tally tally = {0, 1};
    while (moves && !stopped(flag)) {
        Tally below = recurse(attacks, lsb(moves), free ^ lowest(moves), ends, flag);
        moves = drop_lowest(moves);
        tally.tours += below.tours;
        tally.nodes += below.nodes;
    }
    return tally;
}

int64_t count_recursive(const Bits *attacks, int64_t square, Bits free, Bits ends,
                        const int64_t *flag, int64_t *nodes_out) {
    Tally tally = recurse(attacks, square, free, ends, flag);
    *nodes_out = tally.nodes;
    return tally.tours;
}

int64_t count_iterative(const Bits *attacks, int64_t square, Bits free, Bits ends,
                        const int64_t *flag, int64_t *nodes_out) {
    Bits stack[128];
    int64_t top = 0, tours = 0, nodes = 1;
    *nodes_out = 1;
    if (!free) return ends >> square & 1;
    Bits moves = attacks[square] & free;
    for (;;) {
        while (moves) {
            Bits target = lowest(moves);
            stack[top] = drop_lowest(moves), stack[top + 1] = free;
            top += 2;
            nodes++;
            free ^= target;
            if (!free && target & ends) tours++;
            moves = attacks[lsb(moves)] & free;
        }
        if (top == 0 || stopped(flag)) break;
        top -= 2;
        moves = stack[top], free = stack[top + 1];
    }
    *nodes_out = nodes;
    return tours;
}

enum { TAKEN = 64, FREE_BELOW = 32 };
static const int64_t DOWN[8] = {2, 1, -1, -2, -2, -1, 1, 2}, RIGHT[8] = {1, 2, 2, 1, -1, -2, -2, -1};

static inline int64_t step(int64_t move, int64_t width) { return DOWN[move] * width + RIGHT[move]; }

static inline int64_t cell_of(int64_t square, int64_t cols) {
    return square + 2 * (square / cols) + 2 * (cols + 2) + 2;
}

static int64_t set_up(uint8_t *degrees, int64_t rows, int64_t cols, int64_t closed,
                      const int32_t *tour, int64_t placed) {
    for (int64_t cell = 0; cell < (rows + 4) * (cols + 2) + 2; cell++) degrees[cell] = TAKEN;
    for (int64_t row = 0; row < rows; row++) {
        uint8_t *line = degrees + (row + 2) * (cols + 2) + 2;
        int far = (row >= 2) + (row < rows - 2), near = (row >= 1) + (row < rows - 1);
        for (int64_t col = 0; col < cols; col++) line[col] = 2 * (far + near);
        for (int64_t edge = 0; edge < 2 && edge < cols; edge++) {
            int lost = near + (edge == 0 ? far : 0);
            line[edge] -= lost;
            line[cols - 1 - edge] -= lost;
        }
    }
    for (int64_t index = 0; index < placed - 1; index++) {
        int64_t cell = cell_of(tour[index], cols);
        degrees[cell] = TAKEN;
        for (int move = 0; move < 8; move++) degrees[cell + step(move, cols + 2)]--;
    }
    if (closed)
        for (int move = 0; move < 8; move++) degrees[cell_of(tour[0], cols) + step(move, cols + 2)]++;
    return cell_of(tour[placed - 1], cols);
}

int64_t warnsdorff(uint8_t *degrees, int64_t rows, int64_t cols, int64_t closed, int32_t *tour,
                   int64_t placed, const int64_t *flag) {
    int64_t cell = set_up(degrees, rows, cols, closed, tour, placed), square = tour[placed - 1];
    while (!stopped(flag)) {
        uint8_t *here = degrees + cell;
        *here = TAKEN;
        uint32_t best = FREE_BELOW << 3;
        for (uint32_t move = 0; move < 8; move++) {
            uint32_t degree = here[step(move, cols + 2)] - 1u, rank = 8 * degree + move;
            here[step(move, cols + 2)] = degree;
            best = rank < best ? rank : best;
        }
        if (best == FREE_BELOW << 3) break;
        cell += step(best & 7, cols + 2);
        square += step(best & 7, cols);
        tour[placed++] = square;
    }
    return placed;
}
