"""The rivals that find paths on a tile map."""
