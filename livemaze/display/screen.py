"""Whether a window can be opened. OpenCV aborts the whole process if it tries one and cannot."""

import ctypes
import os
import sys

from livemaze.errors import InputError


def why_no_screen() -> str | None:
    """What stands in the way of a window, or None if nothing does."""
    import cv2

    if not cv2.currentUIFramework():
        return "this OpenCV is the headless build"
    if sys.platform == "linux":
        if not _x_server_answers():
            return "there is no screen"
        os.environ["QT_QPA_PLATFORM"] = "xcb"  # the only one in OpenCV's wheel; a desktop may ask for wayland
    return None


def need_screen(instead: str) -> None:
    """Raise InputError if no window can be opened. `instead` says what to use, as in "use --json"."""
    if why := why_no_screen():
        raise InputError(f"cannot open a window: {why}; {instead}")


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")  # OpenCV's own window links to it, so it is there
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
