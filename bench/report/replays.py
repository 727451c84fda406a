"""The classic races, which the playground can replay step by step."""

import urllib.parse

PLAYGROUND = "http://127.0.0.1:8642"
CLASSIC_RACES = {
    "Recursive against iterative": "count",
    "Backtracking against Warnsdorff": "tour",
    "Minimax against alpha-beta": "game",
    "DFS against Kruskal": "carve",
}


def address(race: str, task: str) -> str:
    """Nothing for any other race."""
    is_classic = CLASSIC_RACES.get(race) == task
    return f"{PLAYGROUND}/#/classic?race={urllib.parse.quote_plus(race)}" * is_classic
