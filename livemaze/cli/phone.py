"""`livemaze phone`"""

from typing import Annotated

import typer

from livemaze.cli import report

DEFAULT_PORT = 8443
INSTRUCTIONS = (
    "Scan the code with a phone on the same network. Ctrl-C stops.",
    "It will warn that the connection is not private, because livemaze signs its own",
    "certificate. Choose Advanced or Show Details, go on, and allow the camera.",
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
) -> None:
    """Use a phone's browser as the camera and the screen.

    \b
    Examples:
      livemaze phone                    shows a QR code for the phone to open
      livemaze phone --host 127.0.0.1   only for this computer's own browser
    """
    import asyncio

    from livemaze.phone.address import lan_address
    from livemaze.phone.qr_code import print_qr_code
    from livemaze.phone.server import serving

    async def serve_until_stopped() -> None:
        async with serving(host or lan_address(), port) as link:
            print_qr_code(link)
            for line in (link, *INSTRUCTIONS):
                report.say(line)
            await asyncio.Event().wait()

    asyncio.run(serve_until_stopped())
