"""Headless Chromium for tests, kept on this machine.

Ask for `page`. The test fails if the page logs an error or asks for anything but a file or loopback. One that expects
either takes it out of `page.errors` or `page.outside`. Set CHROMIUM to a browser that is not on PATH.
"""

import asyncio
import os
import shutil
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from tests.support.socket_guard import is_loopback

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    # Routes see only what a page asks for. This stops the browser's own requests too.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
)


def find_chromium():
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def _running(loop):
    before = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(before)


def browser_paused():
    """Playwright leaves its event loop marked as running. Inside this, `asyncio.run`, and so a scan, works again."""
    return _running(None)


def stays_here(url):
    parts = urlsplit(url)
    return parts.scheme in ("file", "data", "blob", "about") or bool(parts.hostname and is_loopback(parts.hostname))


def _watched_page(context):
    page = context.new_page()
    page.errors, page.outside = [], []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(lambda url: not stays_here(url), refuse)
    page.on("console", lambda message: page.errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    return page


@pytest.fixture(scope="session")
def _chromium():
    if not (program := find_chromium()):
        pytest.skip("needs Chromium: install it, or name it in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with browser_paused():
        playwright = sync_playwright().start()
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        loop = asyncio.get_running_loop()
    yield browser, loop
    with _running(loop):
        browser.close()
        playwright.stop()


@pytest.fixture
def new_page(_chromium):
    """Opens pages that share nothing. It takes the options of a Playwright context, such as `viewport`."""
    browser, loop = _chromium
    pages = []
    with _running(loop), ExitStack() as contexts:

        def open_page(**options):
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(20_000)
            pages.append(_watched_page(context))
            return pages[-1]

        yield open_page
    assert not [url for page in pages for url in page.outside], "a page asked for something outside this machine"
    assert not [error for page in pages for error in page.errors], "a page logged an error"


@pytest.fixture
def page(new_page):
    return new_page()
