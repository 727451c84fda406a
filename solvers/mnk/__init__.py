"""m,n,k games: two sides take turns on an m x n board, and k or more marks in a row win."""

TASKS = ("game", "match")
