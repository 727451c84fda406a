import contextlib

import pytest

from tests.browser import chromium, open_page
from tests.solverlab.play.serving import client_for, playground, wait_until


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """One warm server for all tests. It must leave its folder empty and log no failure."""
    folder = tmp_path_factory.mktemp("playground")
    with playground(folder, "--no-browser") as (process, address):
        with client_for(address) as client:
            wait_until(lambda: client.get("/api/warmup").json()["ready"])
        yield address
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert list(folder.iterdir()) == []


@pytest.fixture(scope="module")
def client(address):
    with client_for(address) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        from playwright.sync_api import expect

        expect.set_options(timeout=30_000)
        yield browser


@pytest.fixture
def visit(browser, address):
    """`visit(fragment)` is a fresh page, whose console must stay clean.

    With `refusals`, the line that the browser itself logs for a failed request is let through.
    """
    visits = []
    with contextlib.ExitStack() as stack:

        def visit(fragment, refusals=False, address=address, **options):
            opening = open_page(
                f"{address}/#/{fragment}", origin=address, browser=browser, **options
            )
            visits.append((stack.enter_context(opening), refusals))
            page = visits[-1][0].page
            page.wait_for_selector(".page:visible")
            return page

        yield visit
    for seen, refusals in visits:
        expected = ("Failed to load resource",) if refusals else ()
        assert [line for line in seen.problems if not line.startswith(expected)] == []
