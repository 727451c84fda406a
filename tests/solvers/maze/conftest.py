import pytest

from solverlab.solvers.maze.check import small


@pytest.fixture(params=["in Python", "in kernels"])
def each_checker(request, monkeypatch):
    """A small maze is checked by other code than a large one, so a test may ask for both."""
    if request.param == "in kernels":
        monkeypatch.setattr(small, "MAX_WORDS", 0)
