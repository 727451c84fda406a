"""Building programs: once, before anything is timed."""

import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from .. import text
from .process import Run
from .table import Program

BUILD_SECONDS = 300


def build(programs: Iterable[Program]) -> dict[Program, str]:
    """Why each program that cannot be built failed. Programs with one build share it."""
    causes: dict[tuple[str, str], str] = {}
    failures = {}
    for program in programs:
        recipe = program.build, program.folder
        if recipe not in causes:
            causes[recipe] = _built(*recipe) if program.build.strip() else ""
        if causes[recipe]:
            failures[program] = f"the build of {program.name} {causes[recipe]}"
    return failures


def _built(command: str, folder: str) -> str:
    ends_at = time.monotonic() + BUILD_SECONDS
    with tempfile.TemporaryDirectory(prefix="solverlab-", ignore_cleanup_errors=True) as scratch:
        failure = Run(Path(scratch)).wait(command, folder, lambda: time.monotonic() > ends_at)
    if failure and time.monotonic() > ends_at:
        return f"took over {text.duration(BUILD_SECONDS)}"
    return failure
