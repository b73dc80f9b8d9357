"""The files of a batch, from the files and folders that the user typed."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from livemaze.workflows.output_names import OUTPUT_STEM, outputs_among

SYSTEM_FILE = re.compile(r"\..*|~\$.*|(eh)?thumbs\.db|desktop\.ini|icon\r|__macosx", re.IGNORECASE)


class Sources(NamedTuple):
    taken: list[str]  # a folder among them holds nothing to take
    earlier_outputs: list[str]
    strangers: list[str]  # whatever else was in a folder


def gather_sources(
    typed: Sequence[str], output_folder: Path | None, takes: Callable[[Path], bool]
) -> Sources:
    """A file that is typed is taken, unless it is another's output. One in a folder is if it `takes`."""
    files: list[str] = []
    outputs: list[str] = []
    strangers: list[str] = []
    for source in typed:
        found: list[str] = []
        for file in _listed(source):
            if OUTPUT_STEM.fullmatch(file.stem):
                outputs.append(str(file))
            elif not output_folder or os.path.realpath(file) != os.path.realpath(output_folder):
                (found if takes(file) else strangers).append(str(file))
        files += found or [source]
    passed = outputs_among(files, output_folder)
    return Sources([file for file in files if file not in passed], [*outputs, *passed], strangers)


def _listed(source: str) -> list[Path]:
    """What is in it, if it is a folder, with scan-2 before scan-10."""
    try:
        files = [file for file in Path(source).iterdir() if not SYSTEM_FILE.fullmatch(file.name)]
    except OSError:
        return []
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), file.name.casefold()))
