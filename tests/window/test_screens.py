"""The window on small screens, and on systems that only a stand-in can play."""

import sys
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import pytest

from livemaze.display import screen, window
from livemaze.display.window import ESCAPE, Window
from tests.files.samples import drawing
from tests.window.desktop import can_make_desktop, open_desktop
from tests.window.running import running, until


@pytest.fixture
def highgui(monkeypatch):
    """OpenCV's window functions, with no screen behind them."""
    stand_in = Mock(error=cv2.error, WINDOW_NORMAL=0, WINDOW_FREERATIO=0, WINDOW_GUI_NORMAL=0)
    stand_in.pollKey.return_value, stand_in.getWindowImageRect.return_value = -1, (0, 0, 640, 480)
    monkeypatch.setattr(window, "cv2", stand_in)
    return stand_in


@pytest.mark.parametrize(("system", "events"), [("darwin", []), ("win32", [ESCAPE])])
def test_a_window_that_is_not_visible_is_minimised_on_a_mac_and_closed_elsewhere(
    system, events, highgui, monkeypatch
):
    monkeypatch.setattr(window, "sys", SimpleNamespace(platform=system))
    highgui.getWindowProperty.return_value = 0
    assert Window("camera").events() == events


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_it_fits_a_laptop_at_125_per_cent(system, highgui, monkeypatch):
    size = (1093, 614)
    appkit = Mock(**{"NSScreen.mainScreen.return_value.frame.return_value.size": size})
    monkeypatch.setattr(screen, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(screen, "ctypes", Mock(**{"windll.user32.GetSystemMetrics": size.__getitem__}))
    monkeypatch.setitem(sys.modules, "AppKit", appkit)
    Window("camera").resize((1120, 700))
    _, width, height = highgui.resizeWindow.call_args.args
    assert 450 < height < 614 - 100 and width / height == pytest.approx(1.6, abs=0.01)


@pytest.mark.skipif(not can_make_desktop(), reason="needs Xvfb, xdotool and OpenCV's window")
@pytest.mark.parametrize(("width", "height", "scale"), [(1024, 600, "1"), (1920, 1080, "2")])
def test_a_real_window_fits_a_small_or_scaled_screen(width, height, scale, tmp_path):
    drawing().save(tmp_path / "a.png")
    with open_desktop(f"{width}x{height}") as desktop:
        environment = desktop.environment | {"QT_SCALE_FACTOR": scale}
        with running("solve", "a.png", "--show", folder=tmp_path, environment=environment):
            shown = desktop.window()
            until(lambda: 0.7 * height < shown.box()[3] < 0.9 * height)
            assert shown.box()[2] < width
