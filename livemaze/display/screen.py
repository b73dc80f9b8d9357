"""Whether a window can be opened, and how large. OpenCV aborts the process if it tries one and cannot."""

import ctypes
import os
import sys

from livemaze.errors import InputError

DESKTOP_FURNITURE_WH = (80, 130)  # a dock or task bar, a menu bar, and the window's own title bar
SM_CXSCREEN, SM_CYSCREEN = 0, 1


def why_no_screen() -> str | None:
    """What stands in the way of a window, or None if nothing does."""
    import cv2

    if not cv2.currentUIFramework():
        return "this OpenCV is the headless build"
    if sys.platform == "linux":
        if not _x_screen_wh():
            return "there is no screen"
        os.environ["QT_QPA_PLATFORM"] = "xcb"  # the only one in OpenCV's wheel; a desktop may ask for wayland
    return None


def need_screen(instead: str) -> None:
    """Raise InputError if no window can be opened. `instead` says what to use, as in "use --json"."""
    if why := why_no_screen():
        raise InputError(f"cannot open a window: {why}; {instead}")


def room_for_window() -> tuple[float, float]:
    """The width and height that a window's picture may take, in the units in which it is sized."""
    if sys.platform == "win32":  # these follow the display's scaling just as the window does
        width, height = map(ctypes.windll.user32.GetSystemMetrics, (SM_CXSCREEN, SM_CYSCREEN))
    elif sys.platform == "darwin":
        from AppKit import NSScreen

        width, height = NSScreen.mainScreen().frame().size
    else:
        scale = float(os.environ.get("QT_SCALE_FACTOR") or 1)
        width, height = (side / scale for side in _x_screen_wh() or (0, 0))
    return width - DESKTOP_FURNITURE_WH[0], height - DESKTOP_FURNITURE_WH[1]


class _XScreen(ctypes.Structure):
    """The start of `xcb_screen_t`."""

    _fields_ = (("ids", ctypes.c_uint32 * 5), ("width", ctypes.c_uint16), ("height", ctypes.c_uint16))


class _XScreens(ctypes.Structure):
    _fields_ = (("first", ctypes.POINTER(_XScreen)), ("remaining", ctypes.c_int), ("index", ctypes.c_int))


def _x_screen_wh() -> tuple[int, int] | None:
    """None if no X server answers."""
    xcb = ctypes.CDLL("libxcb.so.1")  # OpenCV's own window links to it, so it is there
    xcb.xcb_connect.restype = xcb.xcb_get_setup.restype = ctypes.c_void_p
    xcb.xcb_setup_roots_iterator.restype = _XScreens
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    try:
        if xcb.xcb_connection_has_error(connection):
            return None
        screen = xcb.xcb_setup_roots_iterator(ctypes.c_void_p(xcb.xcb_get_setup(connection))).first.contents
        return screen.width, screen.height
    finally:
        xcb.xcb_disconnect(connection)
