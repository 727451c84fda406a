"""Mazes: carve a perfect one, braid it into a board with loops, and find the shortest route."""

TASKS = ("carve", "braid", "route")
