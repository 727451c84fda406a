"""The solvers that find one tour."""
