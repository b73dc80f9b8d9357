"""The phones that are connected: each has a socket, a thread and a viewfinder of its own."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from aiohttp import WSCloseCode, WSMsgType, web

from livemaze.errors import InputError
from livemaze.phone import limits
from livemaze.phone.messages import pack, unpack
from livemaze.phone.viewfinder import Viewfinder

HEARTBEAT_S = 20  # a phone that has vanished gives up its place within one and a half of these
PULSE_S = 0.2  # between signs of life, so that the page can tell a long reading from a stalled server
FAREWELL_S = 1  # the wait for a phone to acknowledge the end
OVERSIZE_READ = 2  # times the limit; a message this large is refused in words, a larger one by hanging up
STOPPED = b"livemaze has stopped. Run 'livemaze phone' again, and scan its new code."


class Phones:
    def __init__(self, hint: bool) -> None:
        self._greeting = pack(
            {"longest_side_px": limits.LONGEST_SIDE_PX, "mode": "hint" if hint else "route"}
        )
        self._sockets: set[web.WebSocketResponse] = set()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        """Answer one phone until it leaves."""
        socket = web.WebSocketResponse(
            timeout=FAREWELL_S,
            heartbeat=HEARTBEAT_S,
            max_msg_size=OVERSIZE_READ * limits.MOST_MESSAGE_BYTES,
            compress=False,  # JPEGs do not shrink
        )
        await socket.prepare(request)
        if len(self._sockets) >= limits.MOST_PHONES:
            full = f"{limits.MOST_PHONES} phones are connected, which is the limit. Waiting for one to leave."
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER, message=full.encode())
            return socket
        self._sockets.add(socket)
        pulse = asyncio.create_task(_pulse(socket))
        try:
            with suppress(ConnectionError):  # it left before its answer came
                await _converse(socket, self._greeting)
        finally:
            pulse.cancel()
            self._sockets.remove(socket)
        return socket

    async def dismiss(self, _: web.Application) -> None:
        await asyncio.gather(*(s.close(code=WSCloseCode.GOING_AWAY, message=STOPPED) for s in self._sockets))


async def _pulse(socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await asyncio.sleep(PULSE_S)
            await socket.send_bytes(b"")


async def _converse(socket: web.WebSocketResponse, greeting: bytes) -> None:
    loop, thread = asyncio.get_running_loop(), ThreadPoolExecutor(1, "livemaze-phone")
    viewfinder, rate = await loop.run_in_executor(thread, Viewfinder), limits.RateLimit()
    try:
        await socket.send_bytes(greeting)
        async for message in socket:
            if message.type is WSMsgType.ERROR:
                break
            if rate.admits(monotonic()):
                answer = await loop.run_in_executor(thread, _answer, viewfinder, message.data)
            else:
                answer = pack({"refused": f"More than {limits.MOST_PICTURES_A_SECOND} pictures a second."})
            await socket.send_bytes(answer)
    finally:
        thread.submit(viewfinder.close)  # after the picture that it may still be reading
        thread.shutdown(wait=False)


def _answer(viewfinder: Viewfinder, message: bytes | str) -> bytes:
    try:
        return pack(*viewfinder.answer(*unpack(message)))
    except InputError as error:
        return pack({"refused": str(error)})
