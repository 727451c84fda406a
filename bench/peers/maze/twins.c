/* Twins of the maze kernels dfs, kruskal and bfs, on the byte grid of solvers/maze/shared/grid.py.
   They take the kernels' own tables. */
#include "../core.h"

enum { N = 1, E = 2, S = 4, W = 8, GOAL = 0x80, AHEAD = 24 };

static const uint8_t OPPOSITE[9] = {0, S, W, 0, N, 0, 0, 0, E};

static inline int64_t flagged_sides(const uint8_t *cells, int64_t cell, int64_t stride) {
    const uint8_t *rows_below = cells + stride;
    int upright = (cells[cell - stride] & N << 4) | (rows_below[cell] & S << 4);
    int level = (cells[cell + 1] & E << 4) | (cells[cell - 1] & W << 4);
    return (upright | level) >> 4;
}

int64_t dfs(uint8_t *restrict cells, int64_t size, const int64_t *restrict steps,
            uint32_t *restrict stack, Bits state, const int64_t *flag,
            const uint8_t *restrict picks) {
    int64_t stride = steps[S], nodes = 1, depth = 0, cell;
    do cell = below(&state, size);
    while (!cells[cell]);
    cells[cell] = 0;
    for (;;) {
        int64_t free = flagged_sides(cells, cell, stride);
        if (free) {
            stack[depth] = cell;
            depth += (free & (free - 1)) != 0;
            int64_t lot = 16 * below(&state, 12);
            cell += (steps + 16 + lot)[free];
            cells[cell] = OPPOSITE[picks[lot + free]];
            if (poll(flag, ++nodes)) return -1;
        } else if (depth) {
            cell = stack[--depth];
        } else {
            return nodes;
        }
    }
}

static int64_t list_walls(const uint8_t *restrict cells, int64_t size, int64_t stride,
                          uint32_t *restrict walls, const int64_t *flag) {
    int64_t count = 0;
    for (int64_t row = stride; row < size - stride && !stopped(flag); row += stride)
        for (int64_t cell = row; cell < row + stride; cell++)
            if (cells[cell]) {
                walls[count] = 2 * cell;
                count += cells[cell + 1] != 0;
                walls[count] = 2 * cell + 1;
                count += cells[cell + stride] != 0;
            }
    return count;
}

static void shuffle(uint32_t *walls, int64_t count, Bits state, const int64_t *flag) {
    Bits scout = state;
    for (int skipped = 0; skipped < AHEAD; skipped++) draw(&scout);
    for (int64_t index = 0; index < count; index++) {
        Bits coming = ((unsigned __int128)draw(&scout) * (Bits)(index + 1 + AHEAD)) >> 64;
        __builtin_prefetch(walls + coming);
        int64_t place = below(&state, index + 1);
        uint32_t wall = walls[index];
        walls[index] = walls[place];
        walls[place] = wall;
        if (poll(flag, index)) return;
    }
}

static inline uint32_t root_of(uint32_t *parent, int64_t cell) {
    uint32_t root = parent[parent[cell]];
    while (parent[root] != root) {
        uint32_t above = parent[parent[root]];
        parent[root] = above;
        root = above;
    }
    return parent[cell] = root;
}

int64_t kruskal(uint8_t *restrict cells, int64_t size, int64_t stride, uint32_t *restrict walls,
                uint32_t *restrict parent, Bits state, const int64_t *flag) {
    int64_t count = list_walls(cells, size, stride, walls, flag);
    shuffle(walls, count, state, flag);
    for (int64_t index = 0; index < count && !poll(flag, index); index++) {
        int64_t coming = walls[index + AHEAD] >> 1;
        __builtin_prefetch(parent + coming);
        __builtin_prefetch(parent + coming + stride);
        int64_t cell = walls[index] >> 1, down = walls[index] & 1;
        uint32_t first = root_of(parent, cell);
        uint32_t second = root_of(parent, cell + 1 + down * (stride - 1));
        parent[first < second ? first : second] = first < second ? second : first;
        cells[cell] |= (first != second) * E << down;
    }
    return stopped(flag) ? -1 : count;
}

/* Returns the goal or 0, and leaves the queue's head and tail in `ends`. */
int64_t bfs(uint8_t *restrict cells, int64_t stride, uint32_t *restrict queue, int64_t tail,
            int64_t end, const uint8_t *restrict marked, const uint8_t *restrict onward,
            int64_t *restrict ends) {
    const int64_t steps[4] = {-stride, 1, stride, -1};
    int64_t head = 0, goal = 0;
    while (head < tail && tail < end) {
        __builtin_prefetch(cells + (queue[head + AHEAD] >> 2));
        int64_t move = queue[head++], cell = move >> 2, byte = cells[cell];
        int64_t which = 4 * byte + (move & 3), sides = onward[which];
        cells[cell] = marked[which];
        if (byte & GOAL) {
            goal = cell;
            break;
        }
        for (int direction = 0; direction < 4; direction++) {
            queue[tail] = 4 * (cell + steps[direction]) + direction;
            tail += sides >> direction & 1;
        }
    }
    ends[0] = head;
    ends[1] = tail;
    return goal;
}
