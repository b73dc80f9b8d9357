"""What `livemaze phone` prints, where it listens, and how it ends."""

import asyncio
import errno
import signal
import socket
import ssl
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from cryptography import x509

from livemaze.cli.app import run
from livemaze.errors import InputError
from livemaze.phone import address, server
from tests.phone.client import LOOPBACK, connected, follow, next_message, phone_command
from tests.phone.footage import shots_of

LAN_ADDRESS = "198.51.100.7"  # only ever given to mocks


def scanned(lines):
    rows = [[sign in dark for sign in line] for line in lines for dark in ("▀█", "▄█")]
    picture = np.pad(np.where(rows, 0, 255).astype(np.uint8), 2, constant_values=255)
    return cv2.QRCodeDetector().detectAndDecode(picture.repeat(8, 0).repeat(8, 1))[0]


def test_it_shows_its_link_as_a_code_logs_nothing_and_says_goodbye_on_ctrl_c():
    async def farewell(program):
        async with connected(program.link) as client:
            await follow(client, shots_of(0))
            program.process.send_signal(signal.SIGINT)
            return (await next_message(client.socket)).extra

    with phone_command() as program:
        assert "livemaze has stopped" in asyncio.run(farewell(program))
        assert program.wait() == 130
    *code, link, first, second, third = program.messages
    assert scanned(code) == link == program.link
    assert "not private" in f"{first} {second} {third}"
    assert "scanner app gives no way on, open the link in Chrome or Safari" in f"{first} {second} {third}"
    assert program.records == []


def test_the_certificate_names_the_host_and_is_new_for_each_run():
    def certificate():
        with phone_command() as program:
            pem = ssl.get_server_certificate((LOOPBACK, urlsplit(program.link).port))
            return x509.load_pem_x509_certificate(pem.encode())

    first, second = certificate(), certificate()
    names = first.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(name.value) for name in names] == [LOOPBACK]
    assert first.public_key() != second.public_key()


def test_a_port_in_use_is_named(capsys):
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        assert run(["phone", "--host", LOOPBACK, "--port", str(port)]) == 2
    assert f"{LOOPBACK}, port {port}: address already in use" in capsys.readouterr().err


@pytest.fixture
def probe(monkeypatch):
    """The socket that finds the address on the network."""
    module = MagicMock()
    monkeypatch.setattr(address, "socket", module)
    probe = module.socket.return_value.__enter__.return_value
    probe.getsockname.return_value = LAN_ADDRESS, 50000
    return probe


@pytest.fixture
def site(monkeypatch):
    """What would listen. It fails to start, which ends the command."""
    site = MagicMock()
    site.return_value.start.side_effect = OSError(errno.EACCES, "")
    monkeypatch.setattr(server.web, "TCPSite", site)
    return site


def test_by_default_it_listens_on_the_networks_address_alone(probe, site):
    assert run(["phone"]) == 2
    assert site.call_args.args[1:] == (LAN_ADDRESS, 8443)
    assert [call[0] for call in probe.method_calls] == ["connect", "getsockname"]  # nothing is sent


def test_on_every_ipv6_interface_it_takes_ipv4_too_which_its_link_names(probe, site):
    assert run(["phone", "--host", "::"]) == 2
    assert site.call_args.args[1] is None


def test_it_runs_on_the_selector_loop_whatever_the_systems_default(probe, site, monkeypatch):
    """Windows' default loop stops listening after one reset."""
    loop = MagicMock(side_effect=asyncio.SelectorEventLoop)
    monkeypatch.setattr(asyncio, "SelectorEventLoop", loop)
    assert run(["phone"]) == 2
    loop.assert_called_once()


def test_the_link_never_names_every_interface(probe):
    assert [address.name_in_link(host) for host in ("0.0.0.0", LOOPBACK)] == [LAN_ADDRESS, LOOPBACK]


def test_with_no_network_it_says_what_to_do(probe):
    probe.connect.side_effect = OSError(errno.ENETUNREACH, "")
    with pytest.raises(InputError, match=r"on no network.*--host"):
        address.lan_address()


@pytest.mark.parametrize(
    ("host", "failure", "cause"),
    [
        ("laptop.invalid", socket.gaierror(socket.EAI_NONAME, ""), "no such host"),
        ("two..dots", None, "no such host"),
        (LAN_ADDRESS, OSError("could not bind on any address"), "no address of this computer"),
    ],
)
def test_a_bad_host_is_named(host, failure, cause, site, capsys):
    site.return_value.start.side_effect = failure
    assert run(["phone", "--host", host]) == 2
    complaint = capsys.readouterr().err
    assert host in complaint
    assert cause in complaint
