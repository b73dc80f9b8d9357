"""One resizable window: pictures go in, keys and clicks come out."""

from __future__ import annotations

import sys
from contextlib import suppress

import cv2
import numpy as np

from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.pen import encodable
from livemaze.display.screen import room_for_window
from livemaze.maze import Point

ESCAPE = "\x1b"
OPENING_WH = (1120, 630)
SMALLEST_WH, LARGEST_WH = (320, 240), (2560, 1600)  # beyond these OpenCV does the scaling
NARROWEST, WIDEST = 4 / 3, 3  # width over height


class Window:
    """Call `need_screen` first, and use it on the main thread only, as macOS demands."""

    def __init__(self, title: str) -> None:
        self._name = "livemaze"
        self._events: list[str | Point] = []
        self.size_wh = OPENING_WH
        self._asked_wh: tuple[int, int] | None = None
        cv2.namedWindow(self._name, cv2.WINDOW_NORMAL | cv2.WINDOW_FREERATIO | cv2.WINDOW_GUI_NORMAL)
        self.set_title(title)
        cv2.setMouseCallback(self._name, self._on_mouse)

    def set_title(self, title: str) -> None:
        cv2.setWindowTitle(self._name, f"{encodable(title)} - livemaze")

    def resize(self, size_wh: tuple[int, int]) -> None:
        """Ask for a size, or less on a small screen. If it was asked for already, the user's own stays."""
        if size_wh != self._asked_wh:
            shrinkage = min(1, *np.divide(np.maximum(room_for_window(), SMALLEST_WH), size_wh))
            self._asked_wh = size_wh
            self.size_wh = round(shrinkage * size_wh[0]), round(shrinkage * size_wh[1])
            cv2.resizeWindow(self._name, *self.size_wh)

    def show(self, picture: np.ndarray) -> None:
        """A picture that is not of `size_wh` is fitted here, because OpenCV's own scaling is jagged."""
        if not self._asked_wh:
            self.resize(opening_size(picture))
        if size_of(picture) != self.size_wh:
            picture = Letterbox(size_of(picture), self.size_wh).picture(picture)
        cv2.imshow(self._name, picture)

    def events(self, wait_s: float = 0) -> list[str | Point]:
        """Paint, then give the keys and clicks since the last call. The close button counts as Escape."""
        key = cv2.waitKey(round(1000 * wait_s)) if wait_s >= 0.001 else cv2.pollKey()
        events, self._events = self._events, []
        if not self._measure():
            return [ESCAPE]
        if not 0 < key < 128:
            return events
        # On Linux letters arrive in lower case whatever Shift does, and the capitals are arrow keys.
        return [*events, chr(key) if sys.platform == "linux" else chr(key).lower()]

    def close(self) -> None:
        with suppress(cv2.error):  # the close button got there first
            cv2.destroyWindow(self._name)
            cv2.pollKey()  # or it stays on the screen while the command finishes its work

    def _measure(self) -> bool:
        """Take the size that the user has given the window. False if it has been closed."""
        if sys.platform == "darwin":  # it has no close button there, and a minimised window is not visible
            return True
        try:
            if cv2.getWindowProperty(self._name, cv2.WND_PROP_VISIBLE) < 1:
                return False
            size_wh = np.maximum(cv2.getWindowImageRect(self._name)[2:], 1)
        except cv2.error:
            return False
        width, height = np.maximum(size_wh * min(1, *(LARGEST_WH / size_wh)), SMALLEST_WH)
        self.size_wh = round(width), round(height)
        return True

    def _on_mouse(self, event: int, x: int, y: int, _flags: int, _data: object) -> None:
        if event == cv2.EVENT_LBUTTONDOWN:
            self._events.append((float(x), float(y)))


def opening_size(picture: np.ndarray) -> tuple[int, int]:
    """A size of about the picture's shape that fits a laptop's screen, and a line of text."""
    width, height = Letterbox(size_of(picture), OPENING_WH).shown_wh
    return round(max(width, NARROWEST * height)), round(max(height, width / WIDEST))
