"""WebKit, the engine of every iPhone, as WebKitGTK on a screen of its own."""

import os
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

from tests.conftest import WEBKIT


@pytest.fixture
def screen():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def webkit(screen, site, tmp_path):
    homes = dict.fromkeys(("XDG_CACHE_HOME", "XDG_DATA_HOME"), str(tmp_path))
    env = os.environ | homes | {"DISPLAY": screen, "LANGUAGE": "en", "no_proxy": "127.0.0.1"}
    with webdriver.WebKitGTK(service=Service(WEBKIT, env=env)) as browser:
        browser.implicitly_wait(15)
        browser.set_window_size(390, 900)
        yield browser
