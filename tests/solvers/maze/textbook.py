"""The carvers that have no published texture, written the slow and obvious way.

Each yields the passages of a square maze.
"""

from itertools import pairwise, product

from tests.solvers.maze.reference import around


def _free(cell, side, tree):
    return [o for o in around(cell) if o not in tree and min(o) >= 0 and max(o) < side]


def hunt_and_kill(side, rng):
    cell, tree = (0, 0), {(0, 0)}
    prey = ((x, y) for y, x in product(range(side), repeat=2) if (x, y) not in tree)
    while len(tree) < side * side:
        if free := _free(cell, side, tree):
            parent, cell = cell, rng.choice(free)
        else:
            cell = next(prey)
            parent = rng.choice([other for other in around(cell) if other in tree])
        tree.add(cell)
        yield parent, cell


def growing_tree(side, rng):
    active = [(side // 2, side // 2)]
    tree = set(active)
    while len(tree) < side * side:
        newest, free = rng.random() < 0.5, []
        while not free:
            index = len(active) - 1 if newest else rng.randrange(len(active))
            if not (free := _free(active[index], side, tree)):
                del active[index]
        active.append(rng.choice(free))
        tree.add(active[-1])
        yield active[index], active[-1]


def eller(side, rng):
    labels = [object() for _ in range(side)]
    for y in range(side):
        for x in range(side - 1):
            if labels[x] is not labels[x + 1] and (y == side - 1 or rng.random() < 0.5):
                labels = [labels[x] if label is labels[x + 1] else label for label in labels]
                yield (x, y), (x + 1, y)
        for x in range(side if y < side - 1 else 0):
            if labels.count(labels[x]) > 1 and rng.random() < 0.5:
                labels[x] = object()
            else:
                yield (x, y), (x, y + 1)


def division(side, rng):
    chambers = [(range(side), range(side))]
    while chambers:
        xs, ys = chambers.pop()
        if min(len(xs), len(ys)) == 1:
            cells = list(product(xs, ys))
            yield from pairwise(cells)
        elif (len(xs), rng.random()) > (len(ys), 0.5):
            cut, door = rng.randrange(1, len(xs)), rng.choice(ys)
            chambers += [(xs[:cut], ys), (xs[cut:], ys)]
            yield (xs[cut - 1], door), (xs[cut], door)
        else:
            cut, door = rng.randrange(1, len(ys)), rng.choice(xs)
            chambers += [(xs, ys[:cut]), (xs, ys[cut:])]
            yield (door, ys[cut - 1]), (door, ys[cut])


CARVERS = {
    "hunt-and-kill": hunt_and_kill,
    "growing-tree": growing_tree,
    "eller": eller,
    "division": division,
}
