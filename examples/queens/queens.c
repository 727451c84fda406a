/* The search of queens.py in C. Usage: queens N. It prints each row's column, as JSON. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static int n, columns[32];

static int place(int row, uint64_t taken, uint64_t left, uint64_t right) {
    if (row == n) return 1;
    for (int col = 0; col < n; col++) {
        uint64_t bit = (uint64_t)1 << col;
        if ((taken | left | right) & bit) continue;
        columns[row] = col;
        if (place(row + 1, taken | bit, (left | bit) << 1, (right | bit) >> 1)) return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2 || (n = atoi(argv[1])) < 1 || n > 32) {
        fputs("usage: queens N, with N from 1 to 32\n", stderr);
        return 2;
    }
    if (!place(0, 0, 0, 0)) return puts("impossible") < 0;
    for (int row = 0; row < n; row++) printf("%c%d", row ? ',' : '[', columns[row]);
    return puts("]") < 0;
}
