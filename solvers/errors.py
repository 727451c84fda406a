"""The ways in which things are refused, and how a cause is put into one line."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


class TaskError(InputError):
    """A user's task is at fault, and no solver."""


class WrongAnswer(Exception):
    """A checker rejected an answer. The message names the first fault."""


def shown(value: object, limit: int = 40) -> str:
    """A user's value as it should stand in a message: quoted, on one line, and short."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def describe(error: BaseException, plugin: Path | None = None) -> str:
    """An exception in one line, with the last place in the user's files that it passed."""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    cause, frames = " ".join(str(error).split()), traceback.extract_tb(error.__traceback__)
    if isinstance(error, AssertionError) and not cause and frames:
        cause = frames[-1].line or ""
    text = (kind + cause).removesuffix(": ")
    for frame in reversed(frames):
        if plugin and Path(frame.filename).parent == plugin.parent:
            return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
    return text


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one if any is near."""
    names = list(choices)
    near = difflib.get_close_matches(str(name)[:100].lower(), names, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(names)}"
    return InputError(f"unknown {kind} {shown(name)}; {hint}")
