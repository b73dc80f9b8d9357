"""Matrix files, in and out."""

import json
from functools import partial
from pathlib import Path
from typing import TextIO

import numpy as np

from livemaze.errors import InputError
from livemaze.matrix import MOST_ENTRIES, TOO_MANY_ENTRIES
from livemaze.media.files import WrongKind, blaming, check_input
from livemaze.media.matrix_text import NoMatrix, is_title, parse_matrix, without_comment

SEPARATORS = {".txt": " ", ".csv": ",", ".tsv": "\t", ".json": ","}  # by the suffix of the file to write
HEAD_BYTES = 4096
CHUNK_LETTERS = 1 << 20


def read_matrix(path: Path) -> np.ndarray:
    """The walls, as a bool array."""
    check_input(path)
    with blaming(path, "cannot be read"), _open_text(path) as file:
        head = file.read(HEAD_BYTES)
        try:
            if "\0" in head:
                raise NoMatrix("it is not text")
            if path.stat().st_size > MOST_ENTRIES:
                _refuse_if_too_large(head, file)
            file.seek(0)
            return parse_matrix(file)
        except InputError as error:
            raise (WrongKind if isinstance(error, NoMatrix) else InputError)(f"{path}: {error}") from error


def encode_matrix(walls: np.ndarray, route_xy: np.ndarray, suffix: str) -> bytes:
    """The matrix with a * in each cell of the route, in the form that `suffix` stands for."""
    letters = np.full((len(walls), walls.shape[1], 2), ord(SEPARATORS.get(suffix.lower(), " ")), np.uint8)
    letters[..., 0] = walls.view(np.uint8) + ord("0")
    letters[:, -1, 1] = ord("\n")
    columns, rows = route_xy.astype(np.intp).T
    letters[rows, columns, 0] = ord("*")
    text = letters.tobytes()
    if suffix.lower() == ".json":
        return b"[[" + text[:-1].replace(b"*", b'"*"').replace(b"\n", b"],\n [") + b"]]\n"
    return text


def _open_text(path: Path) -> TextIO:
    with path.open("rb") as file:
        return path.open(encoding=json.detect_encoding(file.read(HEAD_BYTES)), errors="replace")


def _refuse_if_too_large(head: str, rest: TextIO) -> None:
    """Count the entries without parsing them, which takes a hundredth of the time."""
    rows = "".join(line for line in head.splitlines() if not is_title(without_comment(line)))
    marks = "." if "." in rows else "01"
    entries = sum(map(rows.count, marks))
    for chunk in iter(partial(rest.read, CHUNK_LETTERS), ""):
        entries += sum(map(chunk.count, marks))
        if entries > MOST_ENTRIES:
            raise InputError(f"the matrix is {TOO_MANY_ENTRIES}")
