"""One resizable window: pictures go in, keys and clicks come out."""

from __future__ import annotations

import sys
from contextlib import suppress

import cv2
import numpy as np

from livemaze.display.text import printable
from livemaze.maze import Point

ESCAPE = "\x1b"
OPENING_SIZE_WH = (1280, 760)  # fits a laptop's screen


class Window:
    """Call `need_screen` first, and use it on the main thread only, as macOS demands."""

    def __init__(self, title: str) -> None:
        self._name = "livemaze"
        self._events: list[str | Point] = []
        self._shape: tuple[int, ...] = ()
        cv2.namedWindow(self._name, cv2.WINDOW_NORMAL | cv2.WINDOW_KEEPRATIO | cv2.WINDOW_GUI_NORMAL)
        cv2.setWindowTitle(self._name, f"{printable(title)} - livemaze")
        cv2.setMouseCallback(self._name, self._on_mouse)

    def show(self, picture: np.ndarray) -> None:
        if picture.shape != self._shape:
            self._shape = picture.shape
            size_wh = np.array(picture.shape[1::-1])
            cv2.resizeWindow(self._name, *(size_wh * min(OPENING_SIZE_WH / size_wh)).astype(int).tolist())
        cv2.imshow(self._name, picture)

    def events(self, wait_s: float = 0) -> list[str | Point]:
        """Paint, then give the keys and clicks since the last call. The close button counts as Escape."""
        key = cv2.waitKey(round(1000 * wait_s)) if wait_s >= 0.001 else cv2.pollKey()
        events, self._events = self._events, []
        if not self._is_open():
            return [ESCAPE]
        if not 0 < key < 128:
            return events
        # On Linux letters arrive in lower case whatever Shift does, and the capitals are arrow keys.
        return [*events, chr(key) if sys.platform == "linux" else chr(key).lower()]

    def close(self) -> None:
        with suppress(cv2.error):  # the close button got there first
            cv2.destroyWindow(self._name)

    def _is_open(self) -> bool:
        try:
            return cv2.getWindowProperty(self._name, cv2.WND_PROP_VISIBLE) >= 1
        except cv2.error:
            return False

    def _on_mouse(self, event: int, x: int, y: int, _flags: int, _data: object) -> None:
        if event == cv2.EVENT_LBUTTONDOWN:
            self._events.append((float(x), float(y)))
