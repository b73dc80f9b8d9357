"""Pictures, PDFs, matrices and videos, told apart by which library can open them."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from livemaze.errors import InputError
from livemaze.media.files import MOST_PAGES, WrongKind, too_many_pages
from livemaze.media.outputs import MP4_SUFFIXES
from livemaze.media.pictures import ENCODINGS, Metadata, count_picture_pages, open_picture, read_picture_page

Kind = Literal["picture", "PDF", "matrix", "video"]

KIND_FOR_SUFFIX: dict[str, Kind] = {
    **dict.fromkeys([*ENCODINGS, ".heic", ".heif", ".jp2", ".pbm", ".pgm", ".ppm"], "picture"),
    **dict.fromkeys([*MP4_SUFFIXES, ".avi", ".mkv", ".webm"], "video"),
    ".pdf": "PDF",
}
SUFFIX_FOR_FORMAT = {"JPEG": ".jpg", "MPO": ".jpg", "HEIF": ".jpg"}


class Document(NamedTuple):
    path: Path
    kind: Kind
    pages: int
    suffixes: tuple[str, ...]  # those that its solved copy may have, the usual one first

    @property
    def has_pages(self) -> bool:
        return self.kind == "PDF" or self.pages > 1

    def solved_suffix(self) -> str:
        keeps_own = self.kind != "video" and self.path.suffix.lower() in self.suffixes
        return self.path.suffix if keeps_own else self.suffixes[0]

    def read_page(self, index: int) -> tuple[np.ndarray, Metadata]:
        """A picture or a PDF's page, as BGR."""
        if self.kind == "PDF":
            from livemaze.media.pdf import render_page

            return render_page(self.path, index), Metadata()
        return read_picture_page(self.path, index)

    def read_walls(self) -> np.ndarray:
        from livemaze.media.matrix_file import read_matrix

        try:
            return read_matrix(self.path)
        except InputError as error:
            if _is_video(self.path):
                raise InputError(f"{self.path}: is a video: use `livemaze video`") from error
            # It is a matrix only for want of anything better, so speak of what its name claims.
            claim = KIND_FOR_SUFFIX.get(self.path.suffix.lower())
            if claim == "video":
                raise InputError(
                    f"{self.path}: not a picture or a PDF, and `livemaze video` cannot open it"
                ) from error
            if claim:
                raise InputError(f"{self.path}: not a {claim}, or a damaged one") from error
            if isinstance(error, WrongKind):
                raise InputError(f"{self.path}: not a picture, a PDF or a matrix of 0 and 1") from error
            raise


def identify(path: Path) -> Document:
    """Reads no more than it must."""
    try:
        return _as_picture(path)
    except WrongKind:
        from livemaze.media.pdf import count_pages

    try:
        return Document(path, "PDF", count_pages(path), (".pdf",))
    except WrongKind:
        from livemaze.media.matrix_file import SEPARATORS

    return Document(path, "matrix", 1, tuple(SEPARATORS))


def identify_video(path: Path) -> Document:
    """A file that `solve` would take is pointed there."""
    from livemaze.media.video_reader import VideoReader

    try:
        VideoReader(path).close()
    except InputError as error:
        if kind := _kind_to_solve(path):
            raise InputError(f"{path}: is a {kind}: use `livemaze solve`") from error
        raise
    return Document(path, "video", 1, MP4_SUFFIXES)


def seems_one_of(kinds: Container[Kind], path: Path) -> bool:
    """By its name, since a damaged one must be reported, or else by its content."""
    if KIND_FOR_SUFFIX.get(path.suffix.lower()) in kinds:
        return True
    return _is_video(path) if "video" in kinds else _kind_to_solve(path) in kinds


def _kind_to_solve(path: Path) -> Kind | None:
    try:
        document = identify(path)
        if document.kind == "matrix":
            document.read_walls()
    except Exception:  # no one file may end a batch
        return None
    return document.kind


def _is_video(path: Path) -> bool:
    from livemaze.media.video_reader import VideoReader

    try:
        VideoReader(path).close()
    except Exception:  # no one file may end a batch
        return False
    return True


def pages_in(path: Path) -> list[Callable[[], np.ndarray]]:
    """For each page of a picture or a PDF, a function that reads it."""
    if (document := identify(path)).kind == "matrix":
        raise InputError(f"{path}: not a picture or a PDF, or a damaged one")
    return [partial(lambda index: document.read_page(index)[0], index) for index in range(document.pages)]


def _as_picture(path: Path) -> Document:
    with open_picture(path) as picture:
        pages, name = count_picture_pages(picture), picture.format or ""
    if pages > MOST_PAGES:
        raise too_many_pages(path, pages)
    own = SUFFIX_FOR_FORMAT.get(name, f".{name.lower()}")
    suffixes = (
        (".tif", ".tiff") if pages > 1 else dict.fromkeys([own if own in ENCODINGS else ".png", *ENCODINGS])
    )
    return Document(path, "picture", pages, tuple(suffixes))
