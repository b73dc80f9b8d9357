"""Where a phone can reach this computer."""

import socket

from livemaze.errors import InputError

ANY_OTHER_HOST = ("192.0.2.1", 9)  # reserved for examples; it only picks a route, and is sent nothing
EVERY_INTERFACE = ("0.0.0.0", "::")


def lan_address() -> str:
    """This computer's address on the network that it uses by default."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(ANY_OTHER_HOST)
            return probe.getsockname()[0]
    except OSError as error:
        raise InputError(
            "this computer is on no network: join the phone's Wi-Fi, or give an address with --host"
        ) from error


def name_in_link(host: str) -> str:
    """What a phone must ask for, to reach a server that listens on `host`."""
    return lan_address() if host in EVERY_INTERFACE else host
