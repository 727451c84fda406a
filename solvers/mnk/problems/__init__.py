"""The family's problems. `Match` is not named here: it imports the levels, which import `Game`."""

from .game import Game

__all__ = ["Game"]
