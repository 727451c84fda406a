import os
import signal

import pytest
from hypothesis import HealthCheck, settings

# A shell starts a background job with Ctrl-C ignored, which the tests' commands would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The tests start thousands of processes. Each would compile our source again, and let numpy's
# threads spin for 0.1 s.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,  # the first example compiles
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def own_registry():
    """Forget the tasks and solvers that a test registers in this process."""
    from solverlab.solvers import registry

    tasks, solvers = set(registry._tasks), set(registry._solvers)
    yield
    for name in {task.name for task in registry.users_tasks()} - tasks:
        del registry._tasks[name]
    for key in {(each.task, each.name) for each in registry.outsiders()} - solvers:
        if not registry._solvers[key].module.startswith("solverlab."):
            del registry._solvers[key]


def pytest_addoption(parser):
    parser.addoption("--only", help="a glob on task/instance/solver, for tests/benchmarks")
