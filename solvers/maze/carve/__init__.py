"""Carvers: each makes a perfect maze, a spanning tree of the cells outside the "42"."""
