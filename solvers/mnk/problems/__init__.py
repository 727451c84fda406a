"""The family's public problems."""

from .game import Game
from .match import Match

__all__ = ["Game", "Match"]
