"""The two ways in which things are refused."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


class WrongAnswer(Exception):
    """A checker rejected an answer. The message names the first fault."""


def shown(value: object, limit: int = 40) -> str:
    """A user's value as it should stand in a message: quoted, on one line, and short."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one if any is near."""
    names = list(choices)
    near = difflib.get_close_matches(str(name)[:100].lower(), names, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(names)}"
    return InputError(f"unknown {kind} {shown(name)}; {hint}")
