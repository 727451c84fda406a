"""The family's public problems."""

from solvers.mnk.game import Game
from solvers.mnk.match import Match

__all__ = ["Game", "Match"]
