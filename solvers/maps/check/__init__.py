"""The checker. It works on a byte a tile, and uses nothing from `search` or `pathfind`."""
