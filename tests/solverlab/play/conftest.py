import contextlib
import functools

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


@pytest.fixture(scope="package")
def tab():
    """`tab(has_touch)` is one of two tabs that all tests share, since a new one costs a process."""
    with chromium() as browser, contextlib.ExitStack() as stack:

        @functools.cache
        def tab(has_touch):
            return stack.enter_context(open_page(browser=browser, has_touch=has_touch))

        yield tab


@pytest.fixture
def visit(tab, address):
    """`visit(fragment)` is a freshly loaded page, whose console must stay clean.

    With `refusals`, the line that the browser itself logs for a failed request is let through.
    """
    tabs, expected = [], []

    def visit(fragment, refusals=False, address=address, viewport=None, has_touch=False, **media):
        seen = tab(has_touch)
        if seen in tabs:
            leave(seen.page)
        tabs.append(seen)
        expected.extend(["Failed to load resource"] * refusals)
        seen.page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        seen.page.emulate_media(**{"color_scheme": "light", "reduced_motion": "null"} | media)
        seen.page.goto(f"{address}/#/{fragment}")
        seen.page.wait_for_selector(".page:visible")
        return seen.page

    def leave(page):
        if page.url != "about:blank":
            page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
            page.goto("about:blank")
            page.unroute_all(behavior="ignoreErrors")

    yield visit
    problems = []
    for seen in tabs:
        problems += seen.problems
        leave(seen.page)
        seen.problems.clear()
    assert [line for line in problems if not line.startswith(tuple(expected))] == []
