"""What a user asks of `check` or `history`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DEFAULT_THRESHOLD = 0.02

Show = Callable[[str, int, int | None], None]  # what is being done, how much is done, of how much


@dataclass(frozen=True)
class Options:
    """Paths are as the user typed them, in the folder `here`."""

    here: Path
    suite: str = "gate"
    only: str | None = None
    plugins: tuple[Path, ...] = ()
    keep: tuple[Path, ...] = ()
    python: str | None = None
    arguments: tuple[str, ...] = ()  # for pytest
    build: str | None = None
    threshold: float = DEFAULT_THRESHOLD
    memory_threshold: float | None = None
    instructions: bool = False
    show: Show = lambda *_: None
