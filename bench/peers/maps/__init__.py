"""Peers for `pathfind`. Each gets its own form of the map untimed, as ours get the bit plane."""
