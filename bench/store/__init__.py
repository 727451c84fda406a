"""The results CSV: its columns, and writing and reading it."""
