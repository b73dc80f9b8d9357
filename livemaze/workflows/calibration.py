"""Views of a chessboard, gathered from pictures and videos, or from a camera with advice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from livemaze.display.coverage import draw_coverage
from livemaze.display.screen import why_no_screen
from livemaze.display.status import Status, draw_status
from livemaze.display.window import ESCAPE, Window
from livemaze.errors import InputError
from livemaze.lens.board import find_board
from livemaze.lens.views import ZONE_EDGES, Views
from livemaze.media.camera import find_camera
from livemaze.media.feeds import CameraFeed
from livemaze.media.files import WrongKind
from livemaze.media.pictures import read_picture

Say = Callable[[str], None]
DONE_KEYS = ("q", ESCAPE)
LOOKS_A_SECOND = 4  # in a video; neighbouring frames show the same view


def views_in_files(files: list[Path], board: tuple[int, int], say: Say) -> tuple[Views, bool]:
    """The views of the commonest picture size, and whether every file could be read. Names those left out."""
    found, all_read = [], True
    for file in files:
        try:
            sightings = [(image.shape[1::-1], find_board(image, board)) for image in _images(file, say)]
        except InputError as error:
            say(f"livemaze: {error}")
            all_read = False
            continue
        if seen := [corners for _, corners in sightings if corners is not None]:
            found.append((file, sightings[0][0], seen))
        else:
            say(f"Skipped {file}: no whole {board[0]}x{board[1]} board in it")
    if not found:
        raise InputError(
            f"no views of a {board[0]}x{board[1]} board; "
            "--board counts inner corners, one fewer than the squares"
        )

    [((width, height), _)] = Counter(size for _, size, seen in found for _ in seen).most_common(1)
    views = Views(board, (width, height))
    for file, size, seen in found:
        if size != views.size_wh:
            say(f"Skipped {file}: it is {size[0]} x {size[1]}, and the rest are {width} x {height}")
        elif not sum(map(views.add, seen)):
            say(f"Skipped {file}: too like an earlier view")
    return views, all_read


def views_from_camera(wanted: str | None, board: tuple[int, int], say: Say) -> Views:
    """Gather until there is plenty, or the user closes the window. With no screen, advice is printed."""
    camera, views, before = find_camera(wanted), None, None
    printed = None
    with ExitStack() as stack:
        feed = stack.enter_context(CameraFeed(camera, say))
        window = None if why_no_screen() else stack.enter_context(closing(Window(camera.name)))
        for frame in feed:
            if frame:
                size_wh = frame.image.shape[1], frame.image.shape[0]
                if views is None or views.size_wh != size_wh:
                    views, before = Views(board, size_wh), None
                corners = find_board(frame.image, board)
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
                    say(printed := advice)
            if window and views and any(event in DONE_KEYS for event in window.events()):
                break
    assert views is not None  # the feed raises if it never has a frame
    return views


def _images(file: Path, say: Say) -> Iterator[np.ndarray]:
    try:
        yield read_picture(file)
    except WrongKind:
        yield from _video_samples(file, say)


def _video_samples(file: Path, say: Say) -> Iterator[np.ndarray]:
    from livemaze.media.video_reader import VideoReader

    with VideoReader(file) as video:
        last_look = -1
        for frame in video:
            if (look := int(frame.time * LOOKS_A_SECOND)) > last_look:
                last_look = look
                yield frame.image
        if video.damage:
            say(f"{file}: {video.damage}")
