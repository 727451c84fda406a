"""The names under which people know the algorithms."""

import re
import unicodedata

from ..errors import unknown
from ..registry import solver_names

_ALIASES = {
    "dfs": (
        "backtrack", "backtracker", "backtracking", "recursivebacktracker", "recursivebacktrack",
        "recursivebacktracking", "iterativebacktracker", "iterativebacktracking", "depthfirst",
        "depthfirstsearch", "iterativedfs", "dfsiterative", "dfsbacktracker", "default",
    ),
    "dfs-recursive": ("recursivedfs",),
    "aldous-broder": ("aldous", "broder"),
    "hunt-and-kill": ("huntkill", "huntnkill", "hak"),
    "binary-tree": ("binary", "btree"),
    "division": ("recursivedivision",),
}  # fmt: skip


def algorithm_named(task: str, text: object) -> str:
    """The solver that is meant by `Kruskal's algorithm`, `hunt_and_kill` or `backtracking`."""
    names = solver_names(task)
    if str(text) in names:
        return str(text)
    known = {alias: name for name in names for alias in _ALIASES.get(name, ())}
    known |= {_letters(name): name for name in names}
    typed = unicodedata.normalize("NFKC", str(text)[:200])
    for phrase in (typed, typed.partition("(")[0]):
        word = re.sub(r"^random(i[sz]ed)?|algo(rithm)?$", "", _letters(phrase))
        for spelling in (word, word.removesuffix("s")):
            if spelling in known:
                return known[spelling]
    raise unknown("carver" if task == "carve" else "braider", text, names)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
