"""run.py's choice of OpenCV wheel, against a stand-in for pip. `.ci/run` runs the real thing."""

import shutil
import sys
from types import SimpleNamespace

import pytest

import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack the libraries")
FULL, HEADLESS = "opencv_contrib_python", "opencv_contrib_python_headless"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    site = tmp_path / "lib" / "python3" / "site-packages"
    site.mkdir(parents=True)
    machine = SimpleNamespace(has_desktop=False, pip_calls=0)
    machine.wheels = lambda: [folder.name.split("-")[0] for folder in site.iterdir()]

    def pip(verb, *words):
        machine.pip_calls += 1
        if verb == "install":
            assert words[words.index("--only-binary") + 1] == ":all:", "it might compile OpenCV"
            wheel = FULL if "--editable" in words else HEADLESS
            (site / f"{wheel}-5.dist-info").mkdir(exist_ok=True)
            assert machine.wheels() == [wheel], "one wheel was put beside the other"
        else:
            for name in words:
                shutil.rmtree(site / f"{name.replace('-', '_')}-5.dist-info", ignore_errors=True)

    def can_import(module):
        return module == "pip" or machine.has_desktop or machine.wheels() == [HEADLESS]

    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(run, "STAMP", tmp_path / "stamp")
    monkeypatch.setattr(run, "PYTHON", tmp_path)
    monkeypatch.setattr(run, "pip", pip)
    monkeypatch.setattr(run, "can_import", can_import)
    monkeypatch.setattr(run, "can_load", lambda library: machine.has_desktop)
    return machine


def test_a_bare_server_gets_the_headless_wheel_and_keeps_it(machine):
    for extras in ("", "[dev]"):
        run.set_up(extras)
        assert machine.wheels() == [HEADLESS]
    calls = machine.pip_calls
    for extras in ("", "[dev]"):
        run.set_up(extras)
    assert machine.pip_calls == calls


def test_the_full_wheel_returns_once_its_libraries_are_there(machine):
    run.set_up("")
    machine.has_desktop = True
    run.set_up("")
    assert machine.wheels() == [FULL]


@pytest.mark.parametrize("macos", ["12.7", "13.6.1"])
def test_a_mac_for_which_opencv_has_no_wheel_is_refused_at_once(macos, machine, monkeypatch):
    monkeypatch.setattr("platform.mac_ver", lambda: (macos, (), "arm64"))
    with pytest.raises(SystemExit, match=f"macOS 14 or later.*{macos}"):
        run.main(["setup"])
    assert machine.pip_calls == 0


@pytest.mark.parametrize("macos", ["14.0", "26.1", "10.16"])
def test_a_later_mac_is_set_up(macos, machine, monkeypatch):
    monkeypatch.setattr("platform.mac_ver", lambda: (macos, (), "arm64"))
    run.main(["setup"])
    assert machine.wheels()
