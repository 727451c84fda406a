"""Real Chromium for tests, with the network shut off.

with open_page(path.as_uri()) as visit:
    assert visit.page.title()
    assert visit.problems == []
"""

import contextlib
import os
import shutil
from dataclasses import dataclass, field
from typing import Any

import pytest

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@dataclass
class Visit:
    page: Any
    problems: list[str] = field(default_factory=list)  # console errors and blocked requests


def _no_browser(reason):
    if os.environ.get("SOLVERLAB_REQUIRE_BROWSER") == "1":
        pytest.fail(f"SOLVERLAB_REQUIRE_BROWSER is set, but {reason}", pytrace=False)
    pytest.skip(f"{reason}; `playwright install chromium` provides a browser")


@contextlib.contextmanager
def chromium():
    """The browser on PATH, else Playwright's own. Only one can be open at a time, so keep a
    fixture that holds it to module scope."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        _no_browser("Playwright is not installed")
    with sync_playwright() as playwright:
        browser, failure = None, ""
        for program in [*filter(None, map(shutil.which, _PROGRAMS)), None]:
            try:
                browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
                break
            except Error as error:
                failure = error.message.splitlines()[0]
        if browser is None:
            _no_browser(f"Chromium did not start ({failure})")
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def open_page(url=None, *, origin=None, browser=None, **options):
    """A fresh page that reaches only local files and `origin`, such as `http://127.0.0.1:8123`.

    `options` go to Playwright's `new_context`: `viewport`, `color_scheme`, `has_touch` and so on.
    """
    allowed = ("file:", "data:", "blob:", *([origin.rstrip("/") + "/"] if origin else []))
    with contextlib.ExitStack() as stack:
        browser = browser or stack.enter_context(chromium())
        context = stack.enter_context(contextlib.closing(browser.new_context(**options)))
        visit = Visit(context.new_page())

        def block(route):
            visit.problems.append(f"blocked a request for {route.request.url}")
            route.abort()

        def note(message):
            if message.type == "error":
                visit.problems.append(message.text)

        context.route(lambda address: not address.startswith(allowed), block)
        context.on("console", note)
        context.on("weberror", lambda failure: visit.problems.append(str(failure.error)))
        if url:
            visit.page.goto(url)
        yield visit
