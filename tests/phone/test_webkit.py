"""The main path in WebKit, which is Safari's engine, through WebKitGTK's own WebDriver."""

import json
import shutil
import socket
import subprocess
from base64 import b64decode
from contextlib import ExitStack, suppress
from http.client import HTTPConnection

import pytest

from tests.phone.browser import cells_drawn, cells_hinted, decoded, handset_filming
from tests.phone.client import LOOPBACK
from tests.phone.footage import way_through, worksheet
from tests.window.desktop import can_make_desktop, open_desktop
from tests.window.running import PATIENCE_S, until

DRIVER = shutil.which("WebKitWebDriver")
pytestmark = pytest.mark.skipif(not (DRIVER and can_make_desktop()), reason="needs WebKitWebDriver and Xvfb")


class WebKit:
    def __init__(self, port):
        self._port, self._home = port, ""
        until(self._is_listening)
        session = self.ask("/session", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self._home = f"/session/{session['sessionId']}"

    def ask(self, path, method="POST", **fields):
        connection = HTTPConnection(LOOPBACK, self._port, timeout=2 * PATIENCE_S)
        connection.request(method, self._home + path, json.dumps(fields))
        response = connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def run(self, script):
        return self.ask("/execute/sync", script=script, args=[])

    def press(self, button):
        [element] = self.ask("/element", using="css selector", value=f"#{button}").values()
        until(lambda: self.run(f"return !document.getElementById('{button}').disabled"))
        self.ask(f"/element/{element}/click")

    def says(self, words):
        until(lambda: words in self.run("return document.getElementById('status').textContent"))

    def shows(self, shot, cells):
        def look():
            url = self.run(
                "const it = document.getElementById('picture'); return it.hidden || it.toDataURL()"
            )
            return url is not True and cells_drawn(decoded(b64decode(url.partition(",")[2])), shot) == cells

        until(look)

    def _is_listening(self):
        with suppress(ConnectionError):
            return self.ask("/status", "GET")


@pytest.fixture
def webkit():
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    with open_desktop() as desktop, ExitStack() as stack:
        driver = stack.enter_context(subprocess.Popen([DRIVER, f"--port={port}"], env=desktop.environment))
        stack.callback(driver.terminate)
        webkit = WebKit(port)
        stack.callback(webkit.ask, "", "DELETE")
        yield webkit


def test_a_live_route_hints_that_outlast_a_reload_and_a_check(webkit, program):
    shot = worksheet()

    def start_camera():
        webkit.says("amera")  # it has found none of its own
        webkit.run(f"{handset_filming([shot])}; handset.setHidden(false)")

    webkit.ask("/url", url=program.link)
    start_camera()
    webkit.shows(shot, set(way_through()))
    for count in 1, 2, 3:
        webkit.press("hint")
        webkit.shows(shot, cells_hinted(shot, count))
    webkit.ask("/refresh")
    start_camera()
    webkit.shows(shot, cells_hinted(shot, 3))
    webkit.press("check")
    webkit.says("no line to check")
    webkit.press("hint")
    webkit.shows(shot, cells_hinted(shot, 3))
