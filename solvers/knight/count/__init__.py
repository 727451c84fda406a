"""The solvers that count tours."""
