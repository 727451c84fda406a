"""Real Chromium and Firefox for tests, with the network shut off.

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
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # nor names over HTTPS
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "security.fileuri.strict_origin_policy": True,  # as users have it; the driver turns it off
}


@dataclass
class Visit:
    page: Any
    problems: list[str] = field(default_factory=list)  # console errors and blocked requests


def _no_browser(reason):
    if os.environ.get("SOLVERLAB_REQUIRE_BROWSER") == "1":
        pytest.fail(f"SOLVERLAB_REQUIRE_BROWSER is set, but {reason}", pytrace=False)
    pytest.skip(reason)


@contextlib.contextmanager
def chromium():
    """The browser on PATH, else Playwright's own. Only one can be open at a time, so keep a
    fixture that holds it to a module or a package."""
    try:
        from playwright.sync_api import Error, expect, sync_playwright
    except ImportError:
        _no_browser("Playwright is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser, failure = None, ""
        for program in [*filter(None, map(shutil.which, _PROGRAMS)), None]:
            try:
                browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
                break
            except Error as error:
                failure = error.message.splitlines()[0]
        if browser is None:
            _no_browser(f"Chromium did not start ({failure}); try `playwright install chromium`")
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def open_page(url=None, *, browser=None, **options):
    """A fresh page. One that starts on a file reaches only files. The playground's own policy
    holds its pages to their server, which spares the tests a look at each of its requests.

    `options` go to Playwright's `new_context`: `viewport`, `color_scheme`, `has_touch` and so on.
    """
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

        context.on("console", note)
        context.on("weberror", lambda failure: visit.problems.append(str(failure.error)))
        if url:
            context.route(lambda address: not address.startswith(("file:", "data:")), block)
            visit.page.goto(url)
        yield visit


@contextlib.contextmanager
def firefox(preferences):
    """Selenium's driver of the Firefox on PATH. Playwright drives only a Firefox of its own."""
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        _no_browser("firefox and geckodriver are not both on PATH")
    try:
        from selenium import webdriver
    except ImportError:
        _no_browser("Selenium is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    for name, value in (_PREFERENCES | preferences).items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser
