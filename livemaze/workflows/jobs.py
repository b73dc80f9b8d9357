"""What `solve` or `check` will read and write, settled before the work starts."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from livemaze.errors import InputError
from livemaze.media.documents import PICTURE_SUFFIXES, Document, identify
from livemaze.media.files import fault_in
from livemaze.media.outputs import check_output, make_folder, names_folder, numbered_names
from livemaze.workflows.settings import Settings

NO_SCAN = re.compile(r"^\.|\.(solved|checked|explained)(-\d+)?$")  # a hidden file, or an output


class Job(NamedTuple):
    source: str  # as the user typed it
    document: Document
    output: Path | None
    output_is_asked_for: bool  # then it is written even with no route to draw
    explanations: list[Path]  # one for each page, or none


class Refusal(NamedTuple):
    source: str
    error: str


def plan_jobs(
    sources: Sequence[str], output: str | None, settings: Settings, *, write: bool, explain: bool = False
) -> list[Job | Refusal]:
    """A job for each source, or the reason that there can be none."""
    ending = ".checked" if settings.marking else ".solved"
    is_alone = len(sources) == 1 and not names_folder(sources[0])
    one_file = Path(output) if output is not None and is_alone and not names_folder(output) else None
    if settings.marking:
        sources = [file for source in sources for file in _scans_in(source) or [source]]
    folder = None if one_file or output is None else make_folder(Path(output))
    inputs, names = [*map(Path, sources), *settings.files_read], _Names()

    def plan(source: str) -> Job:
        if settings.marking and os.path.isdir(source):  # noqa: PTH112  It never raises.
            raise InputError(f"{source}: the folder holds no picture or PDF that can be read")
        document = identify(Path(source))
        stem = (folder or document.path.parent) / document.path.stem
        solved = None
        if one_file:
            _check_suffix(one_file, document)
            solved, stem = one_file, one_file.with_name(one_file.stem.removesuffix(ending))
        elif write:
            solved = names.fresh(stem, f"{ending}{document.solved_suffix()}")
        pages = range(1, document.pages + 1) if explain and document.kind != "matrix" else ()
        endings = (
            f".page-{page}.explained.png" if document.has_pages else ".explained.png" for page in pages
        )
        explanations = [names.fresh(stem, each) for each in endings]
        for path in filter(None, [solved, *explanations]):
            check_output(path, force=settings.force, inputs=inputs)
        return Job(source, document, solved, output is not None, explanations)

    jobs: list[Job | Refusal] = []
    for source in sources:
        try:
            jobs.append(plan(source))
        except Exception as error:  # no one file may end a batch
            jobs.append(Refusal(source, fault_in(Path(source), error)))
    return jobs


def _scans_in(source: str) -> list[str]:
    """A folder's pictures and PDFs, with scan-2 before scan-10, and without what livemaze wrote there."""
    try:
        files = [
            file
            for file in Path(source).iterdir()
            if file.suffix.lower() in (*PICTURE_SUFFIXES, ".pdf") and not NO_SCAN.search(file.stem)
        ]
    except OSError:
        return []
    return sorted(map(str, files), key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold()))


def _check_suffix(output: Path, document: Document) -> None:
    if output.suffix.lower() not in document.suffixes:
        choices = ", ".join(document.suffixes)
        raise InputError(f"{output}: for the {document.kind} {document.path}, the name must end in {choices}")


class _Names:
    """Hands out each name once, even on a disk that ignores case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def fresh(self, stem: Path, ending: str) -> Path:
        path = next(path for path in numbered_names(stem, ending) if _identity(path) not in self._taken)
        self._taken.add(_identity(path))
        return path


def _identity(path: Path) -> str:
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
