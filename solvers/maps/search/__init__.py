"""What the rivals share: points, the map as bits, the open list and the search tree."""
