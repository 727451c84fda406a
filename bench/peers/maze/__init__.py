"""Peers for mazes."""
