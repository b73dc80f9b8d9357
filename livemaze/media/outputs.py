"""Safe writing: an output appears whole or not at all, and never in place of an input.

check_output(path, force=force, inputs=file_ids([source]))  # before the work starts
with safe_write(path, force=force) as draft:
    draft.write_bytes(...)
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from livemaze.errors import InputError
from livemaze.media.files import blaming
from livemaze.media.interrupts import uninterrupted

if TYPE_CHECKING:
    import numpy as np

FileId = tuple[int, int]  # its disk and its number there, which are the same under any name or link

MP4_SUFFIXES = (".mp4", ".m4v", ".mov")  # players take an mp4 under any of these

_drafts: set[Path] = set()
_new_folders: list[Path] = []  # each after its parent


def file_ids(paths: Iterable[Path]) -> set[FileId]:
    """Of those that exist."""
    ids = set()
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            ids.add((status.st_dev, status.st_ino))
    return ids


def check_output(path: Path, *, force: bool = False, inputs: Container[FileId] = ()) -> None:
    """Refuse an output that must not or cannot be written."""
    with blaming(path, "cannot be written", RuntimeError):  # `resolve` raises that for a loop of links
        if path.exists():
            if any(each in inputs for each in file_ids([path])):
                raise InputError(f"{path}: is an input, and is never overwritten; name another with -o")
            if not path.is_file():
                raise InputError(f"{path}: is {'a folder, ' if path.is_dir() else ''}not a file")
            if not os.access(path, os.W_OK):
                raise InputError(f"{path}: cannot be written: it is read-only")
        if os.path.lexists(path) and not force:
            raise InputError(f"{path}: already exists; use --force to overwrite it")
        if path.exists():
            _refuse_if_held(path)
        with _draft_beside(path.resolve()):
            pass


def check_video_output(path: Path, *, force: bool, inputs: Iterable[Path]) -> None:
    check_output(path, force=force, inputs=file_ids(inputs))
    if path.suffix.lower() not in MP4_SUFFIXES:
        raise InputError(f"{path}: a video is written as an mp4, so the name must end in .mp4")


@contextmanager
def safe_write(path: Path, *, force: bool) -> Iterator[Path]:
    """An empty file with the same suffix, which becomes `path` if the block ends well and goes if not.

    If another program has taken the name meanwhile, the error names the file in which the work is kept.
    """
    target = path.resolve()
    with blaming(path, "cannot be written"), _draft_beside(target) as draft:
        if force and target.exists():
            with suppress(PermissionError):  # memory cards have no modes
                shutil.copymode(target, draft)
        yield draft
        try:
            _publish(draft, target, force=force)
        except (FileExistsError, PermissionError) as error:
            spare = _publish_as_first_free(draft, numbered_names(target.with_suffix(""), target.suffix))
            deed = "made it meanwhile" if isinstance(error, FileExistsError) else "has it open"
            raise InputError(f"{path}: another program {deed}, so the result is in {spare}") from error


def write_whole(path: Path, content: bytes | memoryview, *, force: bool) -> None:
    with safe_write(path, force=force) as draft:
        draft.write_bytes(content)


def save_snapshot(picture: np.ndarray) -> Path:
    """Save a PNG in the current folder, under the first name that is free."""
    from livemaze.media.pictures import encode_picture

    names = (Path(f"livemaze-{number:03}.png") for number in count(1))
    wanted = Path("livemaze-001.png")
    with blaming(wanted, "cannot be written"), _draft_beside(wanted) as draft:
        draft.write_bytes(encode_picture(picture, wanted))
        return _publish_as_first_free(draft, names)


def numbered_names(stem: Path, ending: str) -> Iterator[Path]:
    """The plain name, then those to take in its place: maze.png, maze-2.png, maze-3.png."""
    yield Path(f"{stem}{ending}")
    yield from (Path(f"{stem}-{number}{ending}") for number in count(2))


def names_folder(output: str) -> bool:
    """Whether what was given to -o is a folder, or is to be one."""
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112  It never raises.


def make_folder(path: Path) -> Path:
    with blaming(path, "cannot be used as the output folder"):
        missing = takewhile(lambda folder: not folder.exists(), [path, *path.parents])
        _new_folders.extend(reversed(list(missing)))
        path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def clearing_away() -> Iterator[None]:
    """After a command, remove the folders that it made for nothing, and any draft that Ctrl-C stranded."""
    try:
        yield
    finally:
        while _drafts:
            with suppress(OSError):
                _drafts.pop().unlink()
        while _new_folders:
            with suppress(OSError):  # it is not empty
                _new_folders.pop().rmdir()


def _refuse_if_held(path: Path) -> None:
    """Windows will not rename or replace a file that a player has open. Elsewhere this does nothing."""
    try:
        path.replace(path)
    except PermissionError as error:
        raise InputError(f"{path}: cannot be written: another program has it open; close that") from error


def _publish(draft: Path, target: Path, *, force: bool) -> None:
    with uninterrupted(), ExitStack() as claim:
        if not force:
            target.touch(exist_ok=False)  # of two runs, only one can; a hard link would fail on a memory card
            claim.callback(target.unlink)
        draft.replace(target)
        claim.pop_all()


def _publish_as_first_free(draft: Path, names: Iterator[Path]) -> Path:
    while True:
        with suppress(FileExistsError):
            _publish(draft, name := next(names), force=False)
            return name


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".livemaze-{os.urandom(6).hex()}{target.suffix}")
    _drafts.add(draft)
    try:
        draft.touch(exist_ok=False)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)
