"""Tile maps: shortest paths between the tiles of a grid, with 4-way or 8-way moves."""

TASKS = ("pathfind",)
