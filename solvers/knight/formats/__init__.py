"""Tours as files and pictures."""
