"""`livemaze phone`"""

from typing import Annotated

import typer

from livemaze.cli import report
from livemaze.cli.options import HintOption

DEFAULT_PORT = 8443
WAKE_S = 0.5  # on Windows, Ctrl-C is noticed only when the loop wakes
INSTRUCTIONS = (
    "Scan the code with a phone on this network. It will call livemaze's certificate",
    "not private: choose Advanced or Show Details, and go on. If a scanner app gives",
    "no way on, open the link in Chrome or Safari. Ctrl-C stops.",
)


def phone(
    host: Annotated[
        str | None,
        typer.Option(
            metavar="H", help="The address to listen on; by default, this computer's on its network."
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 takes a free one.")
    ] = DEFAULT_PORT,
    hint: HintOption = False,
) -> None:
    """Use a phone's browser as the camera and the screen.

    \b
    Examples:
      livemaze phone                    shows a QR code for the phone to open
      livemaze phone --hint             the page opens on hints
      livemaze phone --host 127.0.0.1   only for this computer's own browser
    """
    import asyncio

    from livemaze.phone.address import lan_address
    from livemaze.phone.qr_code import print_qr_code
    from livemaze.phone.server import serving

    async def serve_until_stopped() -> None:
        async with serving(host or lan_address(), port, hint=hint) as link:
            print_qr_code(link)
            for line in (link, *INSTRUCTIONS):
                report.say(line)
            while True:
                await asyncio.sleep(WAKE_S)

    # Windows' default loop stops listening for good after one connection is reset while it is accepted.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(serve_until_stopped())
