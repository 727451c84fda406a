"""The A-Maze-ing assignment: its config, its pipeline and its rules."""
