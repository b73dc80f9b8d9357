"""Frames in the window, at their own pace, with the user's keys and clicks taken in between."""

from __future__ import annotations

from time import monotonic
from typing import SupportsFloat

import cv2
import numpy as np

from livemaze.display import pen
from livemaze.display.controls import NO_FRAME_YET, Controls
from livemaze.display.letterbox import Letterbox
from livemaze.display.presentation import Film, Presentation
from livemaze.display.status import Status, footer, footer_height
from livemaze.display.window import Window, opening_size
from livemaze.maze import Maze

TICK_S = 1 / 30  # how often a picture that stands still looks for keys and clicks
LEAST_WAIT_S = 0.002  # what a look for keys takes anyway
RATE_SMOOTHING = 0.05  # the newest frame's share in the frame rate


class Viewer:
    """Whatever it paints goes on `film` too, if there is one."""

    def __init__(
        self, window: Window, presentation: Presentation, controls: Controls, film: Film | None
    ) -> None:
        self._window, self._presentation, self._controls, self._film = window, presentation, controls, film
        self._letterbox = Letterbox((1, 1), (1, 1))
        self._played: tuple[float, float] | None = None  # the last frame's time, and when it was due
        self._shown_at: float | None = None
        self._touched_at = monotonic()

    @property
    def idle_s(self) -> float:
        """The time since the last key or click."""
        return monotonic() - self._touched_at

    def show(self, frame: np.ndarray, mazes: list[Maze], time: SupportsFloat | None = None) -> bool:
        """Show a frame, and stay on it while paused. Returns False once the user has closed the window.

        `time`, in seconds, plays a file at its true speed. The frame is left as it was.
        """
        self._controls.next_frame(frame, mazes)
        self._count_frame()
        self._paint()
        self._take_events()
        if time is not None:
            self._keep_pace(float(time))
        self._stand_still()
        return not self._controls.closed

    def show_still(self, picture: np.ndarray, mazes: list[Maze]) -> list[Maze]:
        """Show a picture until the window is closed. Returns the mazes as the user has left them."""
        self._controls.paused = self._controls.is_still = True
        self._presentation.start_afresh()
        self.show(picture, mazes)
        return self._controls.mazes

    def show_trouble(self, trouble: str | None) -> bool:
        """Keep the window alive while no frame comes, and say why. Returns False once it is closed."""
        if trouble:
            self._controls.next_frame(self._controls.frame, [])
        self._paint(Status(trouble, pen.AMBER) if trouble else None)
        self._take_events()
        return not self._controls.closed

    def _paint(self, status: Status | None = None) -> None:
        controls, presentation = self._controls, self._presentation
        presentation.advance(controls.mazes, monotonic())
        width, height = opening_size(controls.frame)
        self._window.resize((width, height + footer_height(width)))
        width, height = self._window.size_wh
        size_wh, status = (width, height - footer_height(width)), status or controls.status()
        self._letterbox = presentation.letterbox(controls.frame, size_wh)
        picture = presentation.picture(controls.frame, controls.mazes, size_wh)
        self._window.show(cv2.vconcat([picture, footer(width, status, controls.key_list())]))
        if self._film and controls.frame is not NO_FRAME_YET:
            self._film.add(controls.frame, controls.mazes, status, monotonic())

    def _take_events(self, wait_s: float = 0) -> bool:
        events = self._window.events(wait_s)
        for event in events:
            self._touched_at = monotonic()
            if isinstance(event, str):
                self._controls.press(event)
            else:
                self._controls.click(self._letterbox.in_picture(event))
        return bool(events)

    def _keep_pace(self, time: float) -> None:
        """Wait until a file's frame has had its turn. Time that was lost is not made up in a rush."""
        last_time, last_due = self._played or (time, 0)
        due = max(last_due + time - last_time, monotonic() - TICK_S)
        self._played = time, due
        while not (self._controls.closed or self._controls.paused) and due - monotonic() > LEAST_WAIT_S:
            self._take_events(min(due - monotonic(), TICK_S))

    def _stand_still(self) -> None:
        controls, painted = self._controls, None
        while controls.paused and not controls.closed:
            wanted = controls.status(), self._window.size_wh
            if painted != wanted or self._presentation.is_moving or self._film:
                painted = wanted
                self._paint()
            if self._take_events(TICK_S):
                painted = None
            self._shown_at = None

    def _count_frame(self) -> None:
        now, presentation = monotonic(), self._presentation
        if self._shown_at:
            interval = now - self._shown_at
            usual = presentation.frame_interval or interval
            presentation.frame_interval = usual + RATE_SMOOTHING * (interval - usual)
        self._shown_at = now
