import pytest

from tests.support import ENVIRONMENT


@pytest.fixture(autouse=True)
def _without_plugins(monkeypatch):
    """The sessions that tests start need not import this environment's pytest plug-ins."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setitem(ENVIRONMENT, "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
