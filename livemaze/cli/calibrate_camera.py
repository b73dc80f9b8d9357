"""Views of a chessboard, gathered from a camera while the user is told where to hold it."""

from __future__ import annotations

from contextlib import ExitStack, closing

from livemaze.cli import report
from livemaze.display.coverage import draw_coverage
from livemaze.display.screen import why_no_screen
from livemaze.display.status import Status, draw_status
from livemaze.display.window import ESCAPE, Window
from livemaze.lens.board import find_corners
from livemaze.lens.views import ZONE_EDGES, Views
from livemaze.media.camera import find_camera
from livemaze.media.camera_feed import CameraFeed

DONE_KEYS = ("q", ESCAPE)


def views_from_camera(wanted: str | None, board: tuple[int, int]) -> Views:
    """Gather until there is plenty, or the user closes the window. With no screen, advice is printed."""
    camera, views, before = find_camera(wanted), None, None
    printed = None
    with ExitStack() as stack:
        feed = stack.enter_context(CameraFeed(camera, report.say))
        window = None if why_no_screen() else stack.enter_context(closing(Window(camera.name)))
        for frame in feed:
            if frame:
                size_wh = frame.image.shape[1], frame.image.shape[0]
                if views is None or views.size_wh != size_wh:
                    views, before = Views(board, size_wh), None
                corners = find_corners(frame.image, board)
                # A board in quick motion is blurred, and skewed by the rolling shutter.
                if corners is not None and before is not None and views.alike(corners, before):
                    views.add(corners)
                advice, before = views.advice(), corners
                if advice is None:
                    break
                if window:
                    draw_coverage(frame.image, ZONE_EDGES, views.covered, corners)
                    window.show(draw_status(frame.image, Status(f"{advice}  (Q: finish now)")))
                elif advice != printed:
                    report.say(printed := advice)
            if window and views and any(event in DONE_KEYS for event in window.events()):
                break
    assert views is not None  # the feed raises if it never has a frame
    return views
