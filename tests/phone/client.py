"""The command, running on loopback, and a client that speaks to it as the page does."""

import asyncio
import json
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle, islice

import aiohttp

from simulation.clips import FPS
from tests.phone.footage import back_and_forth, jpeg
from tests.window.running import PATIENCE_S, running, until

LOOPBACK = "127.0.0.1"


@contextmanager
def phone_command(*options, port=0, **settings):
    """The program, with its `link`."""
    with running("phone", "--host", LOOPBACK, "--port", port, *options, **settings) as program:
        program.link = until(lambda: next((line for line in program.messages if "https://" in line), None))
        yield program


def session():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=False))


class Client:
    def __init__(self, socket):
        self.socket = socket

    async def ask(self, picture_jpeg, **request):
        await self.socket.send_bytes(json.dumps(request).encode() + b"\n" + picture_jpeg)
        return await self.answer()

    async def answer(self):
        line, _, drawn = (await next_message(self.socket)).data.partition(b"\n")
        return {**json.loads(line), "jpeg": drawn}


async def next_message(socket):
    """That is more than a sign of life."""
    async with asyncio.timeout(PATIENCE_S):
        while (message := await socket.receive()).data == b"":
            pass
    return message


@asynccontextmanager
async def connected(link):
    async with session() as http, http.ws_connect(link + "socket") as socket:
        client = Client(socket)
        client.greeting = await client.answer()
        yield client


async def follow(client, shots, most_frames=600):
    """Send the shots back and forth until the route is right. Gives that shot and its answer."""
    for shot in islice(cycle(back_and_forth(shots)), most_frames):
        answer = await client.ask(jpeg(shot.picture))
        if "refused" not in answer and shot.verdict(answer) == "right":
            return shot, answer
        await asyncio.sleep(1 / FPS)
    raise AssertionError(f"no right route in {most_frames} frames: {answer}")
