"""What `solve` takes: pictures, PDFs and matrices, told apart by which library can open them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from livemaze.errors import InputError
from livemaze.media.files import MOST_PAGES, WrongKind, too_many_pages
from livemaze.media.pictures import ENCODINGS, Metadata, count_picture_pages, open_picture, read_picture_page

PICTURE_SUFFIXES = (*ENCODINGS, ".heic", ".heif", ".jp2", ".pbm", ".pgm", ".ppm")
SUFFIX_FOR_FORMAT = {"JPEG": ".jpg", "MPO": ".jpg", "HEIF": ".jpg"}


class Document(NamedTuple):
    path: Path
    kind: Literal["picture", "PDF", "matrix"]
    pages: int
    suffixes: tuple[str, ...]  # those that its solved copy may have, the usual one first

    @property
    def has_pages(self) -> bool:
        return self.kind == "PDF" or self.pages > 1

    def solved_suffix(self) -> str:
        return self.path.suffix if self.path.suffix.lower() in self.suffixes else self.suffixes[0]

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
            # It is a matrix only for want of anything better, so speak of what its name claims.
            suffix = self.path.suffix.lower()
            if suffix == ".pdf" or suffix in PICTURE_SUFFIXES:
                claim = "PDF" if suffix == ".pdf" else "picture"
                raise InputError(f"{self.path}: not a {claim}, or a damaged one") from error
            if isinstance(error, WrongKind):
                raise InputError(f"{self.path}: {_what_else(self.path)}") from error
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


def kind_of(path: Path) -> str | None:
    """What a file is, if it is a document at all."""
    try:
        document = identify(path)
        if document.kind == "matrix":
            document.read_walls()
    except InputError:
        return None
    return document.kind


def _what_else(path: Path) -> str:
    from livemaze.media.video_reader import VideoReader

    try:
        VideoReader(path).close()
    except InputError:
        return "not a picture, a PDF or a matrix of 0 and 1"
    return "is a video: use `livemaze video`"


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
