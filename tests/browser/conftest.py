"""Fixtures. WARPBOOK_BIN and WARPBOOK_HOME come from outside.

WARPBOOK_BUILT_BOOK may name a site that is already built.
"""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from building import warpbook
from firefox import Firefox, FirefoxTab
from hosting import Host
from tabs import PATIENCE, ChromiumTab


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        stop = pytest.fail if os.environ.get("WARPBOOK_REQUIRE_ALL") == "1" else pytest.skip
        stop(f"this needs {names[0]} on PATH")
    return found


@pytest.fixture(scope="session", autouse=True)
def workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPBOOK_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        patch.setenv("WARPBOOK_DEVICE", "sim")
        yield


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("WARPBOOK_BUILT_BOOK"):
        return Path(built)
    folder = tmp_path_factory.mktemp("site")
    done = warpbook("book", "--runnable", "--out", folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def host(site):
    host = Host(site)
    yield host
    host.stop()


@pytest.fixture(scope="session")
def chromium_browser():
    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def firefox_browser(tmp_path_factory):
    browser = Firefox(program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox"))
    yield browser
    browser.close()


@pytest.fixture
def chromium(chromium_browser):
    """A tab whose scripts must throw no error, and ask nothing of another host."""
    problems = []
    with chromium_browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda thrown: problems.append(thrown.error.stack or str(thrown)))
        ours = ("http://127.0.0.1:", "http://localhost:", "blob:", "data:", "file:")
        context.on(
            "request", lambda request: request.url.startswith(ours) or problems.append(request.url)
        )
        yield ChromiumTab(context)
    # Without storage, mdBook's own script fails to restore the sidebar's scrolling.
    assert not [each for each in problems if not ("denied" in each and "/toc-" in each)]


@pytest.fixture(scope="session")
def warm(chromium_browser, site):
    """One tab for the tests that only hand jobs to the worker, so that the compiler starts once."""
    host = Host(site)
    with chromium_browser.new_context() as context:
        tab = ChromiumTab(context)
        tab.open(host.root)
        yield tab
    host.stop()


@pytest.fixture
def firefox(firefox_browser):
    yield FirefoxTab(firefox_browser)
    firefox_browser.close_tabs()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """Runs a test in both browsers."""
    return request.getfixturevalue(request.param)
