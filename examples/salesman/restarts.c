/* Two-opt from one random trip after another, until the lab stops it.
 * It reads the number of cities and their list, and prints each better trip on a line. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int n, *trip;
static double *x, *y;

static long distance(int i, int j) { /* between two places in the trip */
    double across = x[trip[i % n]] - x[trip[j % n]], up = y[trip[i % n]] - y[trip[j % n]];
    return (long)(sqrt(across * across + up * up) + 0.5);
}

static void swap(int i, int j) {
    int city = trip[i];
    trip[i] = trip[j];
    trip[j] = city;
}

static int improved(void) {
    int any = 0;
    for (int i = 1; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (distance(i - 1, j) + distance(i, j + 1) < distance(i - 1, i) + distance(j, j + 1)) {
                for (int from = i, to = j; from < to; from++, to--) swap(from, to);
                any = 1;
            }
    return any;
}

int main(int count, char **words) {
    if (count != 2 || scanf("%d", &n) != 1) return 1;
    srand(strtoul(words[1], NULL, 10) + 1);
    x = malloc(n * sizeof *x), y = malloc(n * sizeof *y), trip = malloc(n * sizeof *trip);
    for (int i = 0; i < n; i++) {
        if (scanf("%*[][, ]%lf,%lf", &x[i], &y[i]) != 2) return 1;
        trip[i] = i;
    }
    for (long shortest = -1;;) {
        for (int i = n - 1; i > 0; i--) swap(i, rand() % (i + 1));
        while (improved()) {}
        long length = 0;
        for (int i = 0; i < n; i++) length += distance(i, i + 1);
        if (shortest < 0 || length < shortest) {
            shortest = length;
            for (int i = 0; i < n; i++) printf("%c%d", i ? ',' : '[', trip[i]);
            puts("]");
            fflush(stdout);
        }
    }
}
