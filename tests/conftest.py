import signal

from hypothesis import HealthCheck, settings

# A shell starts a background job with Ctrl-C ignored, which the tests' commands would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,  # the first example compiles
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--only", help="a glob on task/instance/solver, for tests/benchmarks")
