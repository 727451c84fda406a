"""Maps, scenarios and paths as files and pictures."""
