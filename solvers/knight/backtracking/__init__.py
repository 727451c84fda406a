"""Plain backtracking, recursive and iterative, for both tasks."""
