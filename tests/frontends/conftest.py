"""Fixtures. WARPBOOK_BIN and WARPBOOK_HOME come from outside; every other folder is temporary."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import PATIENCE, warpbook


@pytest.fixture(scope="session", autouse=True)
def sandbox():
    """The learner's folders. Their names have spaces and accents, so every test covers those."""
    # Not pytest's own folder, whose path is too long for a Unix socket.
    with tempfile.TemporaryDirectory(prefix="wb") as name, pytest.MonkeyPatch.context() as patch:
        root = Path(name)
        for variable, folder in {
            "WARPBOOK_WORKSPACE": "mes leçons",
            "JUPYTER_DATA_DIR": "jupyter données",
            "JUPYTER_CONFIG_DIR": "jupyter config",
            "JUPYTER_RUNTIME_DIR": "run",
            "TMPDIR": "tmp",
        }.items():
            (root / folder).mkdir()
            patch.setenv(variable, str(root / folder))
        patch.setenv("WARPBOOK_DEVICE", "sim")
        yield root


@pytest.fixture(scope="session")
def kernelspec(sandbox):
    warpbook("setup", "--register-kernel")
    assert Path(os.environ["JUPYTER_DATA_DIR"], "kernels/warpbook/kernel.json").is_file()


@pytest.fixture(scope="session")
def browser(sandbox):
    # Imported here, so that a GPU node can run the other tests without it.
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        stop = pytest.fail if os.environ.get("WARPBOOK_REQUIRE_ALL") == "1" else pytest.skip
        stop("this needs Chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab with empty storage, and no cells edited by an earlier test."""
    shutil.rmtree(Path(os.environ["WARPBOOK_WORKSPACE"], "cells"), ignore_errors=True)
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()
