"""The algorithms, their problems and their checkers. Private: import `solverlab` instead."""
