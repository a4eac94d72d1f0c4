import asyncio

import pytest

from tests.support.browser import browser_paused, stays_here


@pytest.mark.parametrize(
    ("url", "stays"),
    [
        ("file:///report.html", True),
        ("http://127.0.0.1:8000/", True),
        ("https://example.invalid/", False),
        ("http://localhost.example.invalid/", False),
    ],
)
def test_only_files_and_loopback_stay_here(url, stays):
    assert stays_here(url) is stays


def test_errors_are_recorded_and_a_paused_browser_lets_asyncio_run(page):
    with browser_paused():
        assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
    with page.expect_event("pageerror"):
        page.set_content("<script>console.error('logged'); throw new Error('thrown')</script>")
    assert page.errors == ["logged", "thrown"]
    page.errors.clear()


async def test_an_async_test_can_follow_a_browser_test():
    assert await asyncio.sleep(0, "ran") == "ran"


def test_the_browser_outlives_an_async_test(page):
    assert page.evaluate("1 + 1") == 2
