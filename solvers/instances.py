"""The words in the names of tile maps' instances, and what the names in older results are now.

It lies outside the family, since the lab reads stored results without knowing any.
"""

import re

_SCALES = {
    "city": "{}-tile buildings",
    "maze": "{}-tile corridors",
    "rooms": "{} tiles wide",
    "random": "1 wall in {} tiles",
    "rough": "costs 1 to {}",
}
_OLD_TERRAIN = re.compile(r"(\d+x\d+) (city|maze|rooms|random) (\d+)")
_OLD_NAME = re.compile(r"(.+[^,]) (\d+) quer(?:y|ies)( 4-way)?( any path)?")


def terrain_title(size: str, terrain: str, scale: object) -> str:
    return f"{size} {terrain}, {_SCALES[terrain].format(scale)},"


def pathfind_name(title: str, queries: int, near: int | None, moves: int, shortest: bool) -> str:
    name = f"{title} {queries} {'query' if queries == 1 else 'queries'}"
    name += f" within {near} {'tile' if near == 1 else 'tiles'}" if near else ""
    return name + ", 4-way moves" * (moves == 4) + ", any path" * (not shortest)


def current_name(task: str, instance: str) -> str:
    """The name that a stored instance has today, so that it meets the same in a new run."""
    if task != "pathfind" or not (old := _OLD_NAME.fullmatch(instance)):
        return instance
    title, queries, four_way, any_path = old.groups()
    if terrain := _OLD_TERRAIN.fullmatch(title):
        title = terrain_title(*terrain.groups())
    return pathfind_name(title, int(queries), None, 4 if four_way else 8, not any_path)
