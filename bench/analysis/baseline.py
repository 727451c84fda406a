"""The solver that `--baseline` names."""

from collections.abc import Iterable

from solverlab.solvers.errors import InputError, shown, unknown


def resolved(baseline: str, labels: Iterable[str]) -> str:
    """A label may have parameters or a file after the name: `beam(width=2)`, `mine (a.py)`."""
    known = list(dict.fromkeys(labels))
    longer = [label for label in known if label.startswith((f"{baseline}(", f"{baseline} ("))]
    found = [baseline] if baseline in known else longer
    if not found:
        raise unknown("baseline solver", baseline, known)
    if len(found) > 1:
        raise InputError(
            f"the baseline {shown(baseline)} could be {shown(found[0])} or {shown(found[1])}; "
            "give its whole name"
        )
    return found[0]
