"""A file's tests share one server and one browser. Playwright keeps asyncio to itself while it runs."""

from contextlib import ExitStack

import pytest

from tests.phone.browser import CHROMIUM, PHONE_SIDEWAYS, WATCH_SOCKET, chromium, handset_filming, new_page
from tests.phone.client import phone_command
from tests.phone.footage import shots_of, write_clip


@pytest.fixture(scope="module")
def program():
    with phone_command() as program:
        yield program


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with chromium(write_clip(tmp_path_factory.mktemp("camera") / "clip.mjpeg", shots_of(0))) as browser:
        yield browser


@pytest.fixture
def open_page(browser, program):
    """Opens the link, filming these shots. No script may fail, and nothing may come from elsewhere."""
    failures, addresses, homes = [], [], ["blob:", "data:"]

    def open_page(shots=(), link=program.link, viewport=PHONE_SIDEWAYS, scripts=(), **settings):
        page = stack.enter_context(new_page(browser, viewport, **settings))
        page.on("pageerror", lambda error: failures.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        page.add_init_script(";".join([WATCH_SOCKET, *scripts, handset_filming(shots) if shots else ""]))
        homes.append(link)
        page.goto(link)
        return page

    with ExitStack() as stack:
        yield open_page
    assert failures == []
    assert [each for each in addresses if not each.startswith(tuple(homes))] == []
