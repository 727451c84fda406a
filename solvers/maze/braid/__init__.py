"""Braiders: each opens dead ends of a perfect maze, which makes loops."""
