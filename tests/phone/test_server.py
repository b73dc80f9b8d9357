"""Who gets in, and what happens at each limit."""

import asyncio
import json
import re
import tempfile
from base64 import b64encode
from contextlib import AsyncExitStack

import aiohttp
import cv2
import numpy as np
import pytest

from livemaze.phone import limits, sockets
from livemaze.phone.server import serving
from tests.phone.client import LOOPBACK, connected, follow, next_message, session
from tests.phone.footage import jpeg, shots_of
from tests.window.running import PATIENCE_S

BLANK = jpeg(np.full((48, 64, 3), 200, np.uint8))


def with_server(test):
    async def run():
        async with serving(LOOPBACK, 0) as link:
            return await test(link)

    return asyncio.run(run())


async def eventually(look):
    async with asyncio.timeout(PATIENCE_S):
        while not look():
            await asyncio.sleep(0.02)


def test_each_run_has_a_new_secret_of_128_bits():
    async def secret_of(link):
        return re.fullmatch(r"https://127\.0\.0\.1:\d+/([\w-]+)/", link)[1]

    first, second = with_server(secret_of), with_server(secret_of)
    assert first != second
    assert 6 * len(first) >= 128


def test_without_the_secret_every_request_and_socket_is_refused():
    async def test(link):
        home, secret, _ = link.rsplit("/", 2)
        wrong = ["", secret[:-1], secret + "a", secret.swapcase(), "é", "socket", f"x/{secret}"]
        async with session() as http:
            for folder in wrong:
                for path in ("", "/", "/app.js", "/socket", "/nothing"):
                    for method in ("GET", "POST"):
                        async with http.request(method, f"{home}/{folder}{path}") as response:
                            assert response.status == 403
                            assert "Scan the code" in await response.text()
                with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                    await http.ws_connect(f"{home}/{folder}/socket")

    with_server(test)


def test_the_link_works_without_its_last_slash_and_the_page_may_load_nothing_from_elsewhere():
    async def test(link):
        async with session() as http, http.get(link.rstrip("/")) as page:
            assert (str(page.url), page.content_type) == (link, "text/html")
            assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
            assert page.headers["Referrer-Policy"] == "no-referrer"

    with_server(test)


def test_four_phones_each_get_their_own_route_and_no_file_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    async def test(link):
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(connected(link)) for _ in range(4)]
            seen = await asyncio.gather(
                *(follow(client, shots_of(n % 2)) for n, client in enumerate(clients))
            )
            assert all(answer["jpeg"] for _, answer in seen)
            assert list(tmp_path.iterdir()) == []

    with_server(test)


def test_one_phone_too_many_is_told_so_and_gets_in_when_another_leaves(monkeypatch):
    closed, close = [], sockets.Viewfinder.close
    monkeypatch.setattr(sockets.Viewfinder, "close", lambda self: closed.append(close(self)))

    async def test(link):
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(connected(link)) for _ in range(limits.MOST_PHONES)]
            async with session() as http, http.ws_connect(link + "socket") as socket:
                refusal = await socket.receive()
            assert refusal.data == aiohttp.WSCloseCode.TRY_AGAIN_LATER
            assert "8 phones are connected" in refusal.extra
            assert (await clients[0].ask(BLANK))["mazes"] == []

            await clients[1].socket.close()
            await eventually(lambda: closed)
            async with connected(link) as late:
                assert (await late.ask(BLANK))["mazes"] == []

    with_server(test)


def test_a_phone_that_falls_silent_gives_up_its_place(monkeypatch):
    closed, close = [], sockets.Viewfinder.close
    monkeypatch.setattr(sockets.Viewfinder, "close", lambda self: closed.append(close(self)))
    monkeypatch.setattr(sockets, "HEARTBEAT_S", 0.1)

    async def test(link):
        async with session() as http, http.ws_connect(link + "socket", autoping=False):
            await eventually(lambda: closed)
        assert len(closed) == 1

    with_server(test)


def grey(width, height):
    return jpeg(np.zeros((height, width), np.uint8))


def sheets(count=1, **fields):
    sheet = {"jpeg": b64encode(BLANK).decode(), "outline": [(0, 0), (9, 0), (9, 9)], "choices": {}}
    return json.dumps({"sheets": [sheet | fields] * count}).encode() + b"\n"


BAD_MESSAGES = {
    "text": ("hello", "no picture"),
    "empty": (b"", "no picture"),
    "a bare JPEG": (BLANK, "no picture"),
    "no request": (b"[]\n" + BLANK, "no picture"),
    "an unknown field": (b'{"zoom": 2}\n' + BLANK, "no picture"),
    "a tap beside the picture": (b'{"tap": [2, 0.5]}\n' + BLANK, "no picture"),
    "a tap that is no number": (b'{"tap": [NaN, 0.5]}\n' + BLANK, "no picture"),
    "a sheet with no outline": (sheets(outline=[]) + BLANK, "no picture"),
    "a sheet with no likeness": (sheets(jpeg="") + BLANK, "no JPEG"),
    "an end that is no number": (sheets(choices={"lone_start": [float("nan"), 0]}) + BLANK, "no picture"),
    "too many sheets": (sheets(count=9) + BLANK, "no picture"),
    "no picture": (b"{}\n", "no JPEG"),
    "a PNG": (b"{}\n" + cv2.imencode(".png", np.zeros((8, 8), np.uint8))[1].tobytes(), "no JPEG"),
    "cut short": (b"{}\n" + grey(640, 480)[:1000], "damaged"),
    "a wide frame": (b"{}\n" + grey(1921, 8), "1921 x 8; no side may be over 1920"),
    "a tall photo": (b'{"kind": "photo"}\n' + grey(8, 3073), "8 x 3073; no side may be over 3072"),
    "too many bytes": (b"{}\n" + BLANK + bytes(limits.MOST_MESSAGE_BYTES), "larger than 8 MB"),
}


@pytest.mark.parametrize("name", BAD_MESSAGES)
def test_a_bad_message_is_refused_in_words_and_everyone_goes_on(name):
    message, cause = BAD_MESSAGES[name]

    async def test(link):
        async with connected(link) as client, connected(link) as other:
            await (client.socket.send_str if isinstance(message, str) else client.socket.send_bytes)(message)
            assert cause in (await client.answer())["refused"]
            assert [(await each.ask(BLANK))["mazes"] for each in (client, other)] == [[], []]

    with_server(test)


@pytest.mark.parametrize("kind", ["frame", "frozen", "photo"])
@pytest.mark.parametrize("size", [(1, 1), (1920, 1), (3, 700)])
def test_a_picture_of_any_shape_is_answered(kind, size):
    async def test(link):
        async with connected(link) as client:
            await follow(client, shots_of(0))
            for corner in [1, 1], [0, 0]:
                answer = await client.ask(grey(*size), kind=kind, tap=corner)
            assert [maze["route"] for maze in answer["mazes"] if maze["route"]] == []

    with_server(test)


def test_a_message_far_over_the_limit_ends_only_that_connection(monkeypatch):
    monkeypatch.setattr(limits, "MOST_MESSAGE_BYTES", 2000)

    async def test(link):
        async with connected(link) as client, connected(link) as other:
            await client.socket.send_bytes(bytes(5000))
            assert (await next_message(client.socket)).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
            assert (await other.ask(BLANK))["mazes"] == []

    with_server(test)


def test_pictures_past_the_rate_are_refused_until_the_second_is_over(monkeypatch):
    clock_s = [0]
    monkeypatch.setattr(sockets, "monotonic", lambda: clock_s[0])

    async def test(link):
        async with connected(link) as client, connected(link) as other:
            answers = [await client.ask(BLANK) for _ in range(limits.MOST_PICTURES_A_SECOND + 1)]
            assert [each["refused"] for each in answers if "refused" in each] == [
                "More than 60 pictures a second."
            ]
            assert "mazes" in await other.ask(BLANK)
            clock_s[0] = 1
            assert "mazes" in await client.ask(BLANK)

    with_server(test)
