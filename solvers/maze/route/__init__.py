"""Route solvers: each finds a way from the entry to the nearest goal."""
