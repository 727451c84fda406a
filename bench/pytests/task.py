"""The task of every pytest benchmark. The test's own asserts judge the answer, not this."""

from dataclasses import dataclass

from solverlab.solvers.interface import Keys, Task, Verified
from solverlab.solvers.registry import task

TASK = "pytest"
IN_USERS_FOLDER = "SOLVERLAB_IN_USERS_FOLDER"  # a variable, set for the workers of `bench`


@dataclass(frozen=True)
class Benchmarks:
    """The tests under `path` that are each other's rivals."""

    path: str
    instance: str
    size: int | None
    tests: tuple[tuple[str, str], ...]  # each one's name as a solver, and its id below `path`


@task(TASK)
class PytestTask(Task[Benchmarks, None]):
    description = "A project's own pytest benchmarks; their asserts check the answers."
    problem = Benchmarks

    def from_keys(self, keys: Keys) -> Benchmarks:  # type: ignore[override]
        tests = tuple(keys["tests"].items())
        return Benchmarks(keys["path"], keys["instance"], keys["size"], tests)

    def keys(self, problem: Benchmarks) -> Keys:
        return {}

    def instance(self, problem: Benchmarks) -> str:
        return problem.instance

    def size(self, problem: Benchmarks) -> int | None:
        return problem.size

    def best(self, problem: Benchmarks) -> None:
        return None

    def accept(self, problem: Benchmarks, answer: object) -> None:
        return None

    def check(self, problem: Benchmarks, answer: None) -> Verified:
        return "certificate"

    def check_impossible(self, problem: Benchmarks) -> Verified:
        return "none"

    def summary(self, answer: None) -> str:
        return ""
