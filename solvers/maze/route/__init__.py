"""Route solvers: each finds a shortest way from the entry to the nearest goal."""
