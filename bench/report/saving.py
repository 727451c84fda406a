"""Writing a report's files."""

from pathlib import Path

from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import reason, writing


def save(path: Path, content: str | bytes, header: str | None = None) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from None
    with writing(path, header) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)
