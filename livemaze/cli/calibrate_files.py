"""Views of a chessboard, gathered from pictures and videos."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from livemaze.cli import report
from livemaze.errors import InputError
from livemaze.lens.board import find_corners
from livemaze.lens.views import Views
from livemaze.media.files import WrongKind
from livemaze.media.pictures import read_picture

LOOKS_A_SECOND = 4  # in a video; neighbouring frames show the same view


def views_in_files(files: list[Path], board: tuple[int, int]) -> tuple[Views, bool]:
    """The views of the commonest picture size, and whether every file could be read. Names those left out."""
    found, all_read = [], True
    for file in files:
        try:
            sightings = [(image.shape[1::-1], find_corners(image, board)) for image in _images(file)]
        except InputError as error:
            report.complain(error)
            all_read = False
            continue
        if seen := [corners for _, corners in sightings if corners is not None]:
            found.append((file, sightings[0][0], seen))
        else:
            report.say(f"Skipped {file}: no whole {board[0]}x{board[1]} board in it")
    if not found:
        raise InputError(
            f"no views of a {board[0]}x{board[1]} board; "
            "--board counts inner corners, one fewer than the squares"
        )

    [((width, height), _)] = Counter(size for _, size, seen in found for _ in seen).most_common(1)
    views = Views(board, (width, height))
    for file, size, seen in found:
        if size != views.size_wh:
            report.say(f"Skipped {file}: it is {size[0]} x {size[1]}, and the rest are {width} x {height}")
        elif not sum(map(views.add, seen)):
            report.say(f"Skipped {file}: too like an earlier view")
    return views, all_read


def _images(file: Path) -> Iterator[np.ndarray]:
    try:
        yield read_picture(file)
    except WrongKind:
        yield from _video_samples(file)


def _video_samples(file: Path) -> Iterator[np.ndarray]:
    from livemaze.media.video_reader import VideoReader

    with VideoReader(file) as video:
        last_look = -1
        for frame in video:
            if (look := int(frame.time * LOOKS_A_SECOND)) > last_look:
                last_look = look
                yield frame.image
        if video.damage:
            report.say(f"{file}: {video.damage}")
