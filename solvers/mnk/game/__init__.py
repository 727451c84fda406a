"""The solvers that find the value of a position."""
