"""What `solve`, `check` or `video` will read and write, settled before the work starts."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from livemaze.errors import InputError
from livemaze.media.documents import Document, Kind, identify, identify_video, seems_one_of
from livemaze.media.files import fault_in
from livemaze.media.outputs import check_output, file_ids, make_folder, names_folder
from livemaze.workflows.output_names import Wish, name_outputs
from livemaze.workflows.settings import Settings
from livemaze.workflows.sources import gather_sources

SCANS: tuple[Kind, ...] = ("picture", "PDF")


class Job(NamedTuple):
    source: str  # as the user typed it
    document: Document
    output: Path | None
    output_is_asked_for: bool  # then it is written even with no route to draw
    explanations: list[Path]  # one for each page, or none


class Refusal(NamedTuple):
    source: str
    error: str


class Plan(NamedTuple):
    jobs: list[Job | Refusal]
    left_alone: list[Refusal]  # their outputs exist
    earlier_outputs: list[str]
    strangers: list[str]  # in a folder, but of no kind that is wanted
    wanted: str  # in words


def plan_jobs(
    typed: Sequence[str],
    output: str | None,
    settings: Settings,
    *,
    write: bool,
    explain: bool = False,
    videos: bool = False,
) -> Plan:
    """A job for each file, or the reason that there can be none."""
    ending = ".checked" if settings.marking else ".solved"
    kinds: tuple[Kind, ...] = ("video",) if videos else SCANS if settings.marking else (*SCANS, "matrix")
    wanted = " or ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    is_alone = len(typed) == 1 and not names_folder(typed[0])
    one_file = Path(output) if output is not None and is_alone and not names_folder(output) else None
    folder = None if one_file or output is None else make_folder(Path(output))
    sources = gather_sources(typed, folder, lambda file: seems_one_of(kinds, file))
    inputs = file_ids([*map(Path, sources.taken), *settings.files_read])

    def identified(source: str) -> Document | str:
        try:
            if os.path.isdir(source):  # noqa: PTH112  It never raises.
                raise InputError(f"{source}: the folder holds no {wanted} that can be read")
            document = (identify_video if videos else identify)(Path(source))
            if one_file:
                _check_suffix(one_file, document)
        except Exception as error:  # no one file may end a batch
            return fault_in(Path(source), error)
        return document

    def wishes(document: Document | str) -> list[Wish]:
        if isinstance(document, str):
            return []
        pages = range(1, document.pages + 1) if explain and document.kind != "matrix" else ()
        endings = [f"{f'.page-{page}' * document.has_pages}.explained.png" for page in pages]
        if one_file:
            return [Wish(one_file.with_stem(one_file.stem.removesuffix(ending)), each) for each in endings]
        return [Wish(document.path, each) for each in [ending + document.solved_suffix()] * write + endings]

    documents = [identified(source) for source in sources.taken]
    names = iter(name_outputs([wish for document in documents for wish in wishes(document)], folder))
    plan = Plan([], [], sources.earlier_outputs, sources.strangers, wanted)
    for source, document in zip(sources.taken, documents, strict=True):
        if isinstance(document, str):
            plan.jobs.append(Refusal(source, document))
            continue
        paths = [*filter(None, [one_file]), *islice(names, len(wishes(document)))]
        try:
            for path in paths:
                check_output(path, force=settings.force, inputs=inputs)
        except InputError as error:
            # A PDF's pages are explained before it is finished, so only its copy shows that it was.
            is_done = not settings.force and any(map(os.path.isfile, paths[: 1 if document.has_pages else 2]))
            (plan.left_alone if is_done and not is_alone else plan.jobs).append(Refusal(source, str(error)))
        else:
            plan.jobs.append(
                Job(source, document, paths.pop(0) if write else None, output is not None, paths)
            )
    return plan


def _check_suffix(output: Path, document: Document) -> None:
    if output.suffix.lower() not in document.suffixes:
        if document.kind == "matrix":
            document.read_walls()  # it may be none
        choices = ", ".join(document.suffixes)
        raise InputError(f"{output}: for the {document.kind} {document.path}, the name must end in {choices}")
