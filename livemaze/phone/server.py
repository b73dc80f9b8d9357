"""The HTTPS server: the page and its socket, both behind a secret."""

import os
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import PurePath

from aiohttp import web
from aiohttp.typedefs import Handler

from livemaze.errors import InputError
from livemaze.phone.address import name_in_link
from livemaze.phone.certificate import tls_context
from livemaze.phone.sockets import Phones

SECRET_BYTES = 16
SHUTDOWN_S = 1  # for answers that are under way
SECRET = web.AppKey("secret", str)
# Python's own table comes from the registry on Windows, which may call a script plain text.
CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


@asynccontextmanager
async def serving(host: str, port: int, *, hint: bool = False) -> AsyncIterator[str]:
    """Listen until the block ends. Gives the link, which holds a new secret."""
    name, secret = name_in_link(host), secrets.token_urlsafe(SECRET_BYTES)
    runner = web.AppRunner(_application(secret, hint), access_log=None, shutdown_timeout=SHUTDOWN_S)
    await runner.setup()
    try:
        try:
            # A socket on "::" takes IPv6 alone, and the link names an IPv4 address.
            await web.TCPSite(
                runner, None if host == "::" else host, port, ssl_context=tls_context(name)
            ).start()
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"cannot listen on {host}, port {port}: {_cause(error)}; give another --host or --port"
            ) from error
        port = min(runner.addresses, key=len)[1]  # an IPv4 address is the shorter
        yield f"https://{f'[{name}]' if ':' in name else name}:{port}/{secret}/"
    finally:
        await runner.cleanup()


def _application(secret: str, hint: bool) -> web.Application:
    application, phones = web.Application(middlewares=[_only_with_secret]), Phones(hint)
    application[SECRET] = secret
    application.router.add_get("/{secret}", _add_slash)
    application.router.add_get("/{secret}/socket", phones.serve)
    application.router.add_get("/{secret}/", _page_file("index.html"))
    for file in files("livemaze.phone").joinpath("page").iterdir():
        if file.name.endswith((".css", ".js")):
            application.router.add_get(f"/{{secret}}/{file.name}", _page_file(file.name))
    application.on_shutdown.append(phones.dismiss)
    return application


@web.middleware
async def _only_with_secret(request: web.Request, handler: Handler) -> web.StreamResponse:
    given = request.rel_url.raw_path.removeprefix("/").partition("/")[0]
    if not (given.isascii() and secrets.compare_digest(given, request.app[SECRET])):
        raise web.HTTPForbidden(
            text=_text_of("wrong-link.html"), content_type="text/html", headers=PAGE_HEADERS
        )
    return await handler(request)


async def _add_slash(request: web.Request) -> web.StreamResponse:
    """The page's own links are relative, and carry the secret only from inside its folder."""
    raise web.HTTPFound(f"{request.path}/")


def _text_of(name: str) -> str:
    return files("livemaze.phone").joinpath("page", name).read_text("utf-8")


def _page_file(name: str) -> Handler:
    text = _text_of(name)

    async def send(_: web.Request) -> web.StreamResponse:
        return web.Response(
            text=text, content_type=CONTENT_TYPES[PurePath(name).suffix], headers=PAGE_HEADERS
        )

    return send


def _cause(error: OSError | UnicodeError) -> str:
    if isinstance(error, socket.gaierror | UnicodeError):
        return "no such host"
    return os.strerror(error.errno).lower() if error.errno else "it is no address of this computer"
