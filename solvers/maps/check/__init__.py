"""The checker. It uses nothing from `search` or `pathfind`."""
