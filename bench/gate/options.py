"""What a user asks of `check` or `history`."""

import shlex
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
    install: bool = False
    threshold: float = DEFAULT_THRESHOLD
    memory_threshold: float | None = None
    instructions: bool = False
    accept: tuple[str, ...] = ()
    show: Show = lambda *_: None
    tell: Callable[[str], None] = lambda _: None  # what the user must hear at once

    def command(self, name: str, commits: list[str], only: str) -> str:
        """The command line that measures one case again."""
        flags = [("only", only), ("threshold", f"{self.threshold * 100:g}%")]
        flags += [("plugin", path.as_posix()) for path in self.plugins]
        flags += [("keep", path.as_posix()) for path in self.keep]
        flags += [("python", self.python or ""), ("build", self.build or "")]
        words = ["solverlab", name, self.suite, *commits]
        words += [word for flag, value in flags if value for word in (f"--{flag}", value)]
        words += ["--install"] * self.install + ["--instructions"] * self.instructions
        return shlex.join(words + ["--", *self.arguments] * bool(self.arguments))
