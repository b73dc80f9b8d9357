"""Names for a batch's outputs. No two share one, and where names clash, each says where it came from."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from livemaze.media.outputs import numbered_names

OUTPUT_STEM = re.compile(r"(?P<stem>.+?)(\.page-\d+)?\.(solved|checked|explained)(-\d+)?")


class Wish(NamedTuple):
    source: Path
    ending: str  # such as .solved.png


def name_outputs(wishes: Sequence[Wish], folder: Path | None) -> list[Path]:
    """A path for each, in `folder` or beside its source."""
    choices = {wish: _choices(*wish, folder) for wish in wishes}
    # A file that is given twice, however it is spelt, does not clash with itself.
    distinct = {
        (os.path.realpath(wish.source.parent), wish.source.name, wish.ending): wish for wish in choices
    }
    claims = Counter(key for wish in distinct.values() for key in choices[wish])
    numbering: dict[str, Iterator[Path]] = {}

    def name_for(wish: Wish) -> Path:
        place, stems = folder or wish.source.parent, choices[wish]
        own = [key for key in stems if claims[key] == 1] or list(stems)[:1]
        # A file that is redone by itself goes back to the longer name that it had among the others.
        earlier = (key for key in reversed(own) if os.path.lexists(f"{place}/{stems[key]}{wish.ending}"))
        if (key := next(earlier, own[0])) not in numbering:
            numbering[key] = numbered_names(place / stems[key], wish.ending)
            return next(numbering[key])
        return next(path for path in numbering[key] if _key(os.path.realpath(place), path.name) not in claims)

    return [name_for(wish) for wish in wishes]


def outputs_among(files: Sequence[str], folder: Path | None) -> set[str]:
    """Those that are named as an output of another, beside it or in `folder`."""
    made_from = {file: match["stem"] for file in files if (match := OUTPUT_STEM.fullmatch(Path(file).stem))}
    keys = {
        key
        for file in files
        if made_from
        for place in {None, folder}
        for key in _choices(Path(file), "", place)
    }
    return {
        file
        for file, stem in made_from.items()
        for numbered_or_not in (stem, re.sub(r"-\d+$", "", stem))
        if _key(os.path.realpath(Path(file).parent), numbered_or_not) in keys
    }


def _choices(source: Path, ending: str, folder: Path | None) -> dict[str, str]:
    """Stems by their keys, best first: scan, ann-scan, class-ann-scan and so on, then with the suffix."""
    place = os.path.realpath(folder or source.parent)
    parents = Path(os.path.realpath(source.parent)).parts[:0:-1] if folder else ()
    prefixes = list(accumulate(parents, lambda prefix, name: f"{name.lstrip('.')}-{prefix}", initial=""))
    stems = (prefix + name for name in (source.stem, source.name) for prefix in prefixes)
    return {_key(place, stem + ending): stem for stem in stems}


def _key(real_folder: str, name: str) -> str:
    """The same for any two names that a disk may take for one."""
    return unicodedata.normalize("NFC", f"{real_folder}/{name}").casefold()
