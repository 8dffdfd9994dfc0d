# SPDX-License-Identifier: GPL-2.0-or-later
"""Opens gccost's page in Chromium."""

import os
import shutil

import pytest
from harness import execute
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from toolchains import BUILDS

BUILD = BUILDS[0]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
]
HOSTILE = "</title></code><script>document.body.remove()</script>\"'><img src=x>{{7*7}}[b]&lt;"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in "--headless", "--disable-gpu", "--window-size=1280,900", *OFFLINE:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # root cannot start Chromium otherwise
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def html(folder, *arguments, **options):
    return execute([BUILD.gccost, "html", *arguments], folder, **options)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens the page of some profiles, and checks what must hold of every page."""

    def open_page(*profiles):
        done = html(tmp_path, *profiles, "-o", "page.html")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        browser.get((tmp_path / "page.html").as_uri())
        assert browser.get_log("browser") == []
        assert len(texts(browser, "script")) == 1
        assert texts(browser, "img, link, [src], [href]:not([href^='#'])") == []
        assert browser.execute_script(
            "return [...document.links].every(link => document.querySelector(link.hash))"
        )
        return browser

    return open_page


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return [" ".join(each.split()) for each in page.execute_script(script, selector)]


def text(page, selector):
    return " ".join(texts(page, selector))
