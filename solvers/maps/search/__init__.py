"""What the rivals share: points, the map as bits, the open lists and the search tree."""
