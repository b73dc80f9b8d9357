"""Matrix files in and out: rows on lines or in brackets. What could be read in two ways is refused."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

import numpy as np

from livemaze.errors import InputError
from livemaze.media.files import WrongKind, blaming, check_input
from livemaze.solving.matrix import MOST_ENTRIES, TOO_MANY_ENTRIES

Lines = Iterator[tuple[int, str]]  # each with its number

SEPARATORS = {".txt": " ", ".csv": ",", ".tsv": "\t", ".json": ","}  # by the suffix of the file to write
HEAD_BYTES = 4096
CHUNK_LETTERS = 1 << 20
MOST_TITLE_LINES = 100
QUOTED_LETTERS = 20  # of a bad value, in a message
BLANK = " \t\n,;"
LIKE_DIGITS = {*"01OolI", "\N{CYRILLIC CAPITAL LETTER O}", "\N{CYRILLIC SMALL LETTER O}"}

_VALUE = re.compile(r"""(["']?)\s*(?:[+-]?0|\+?(1))(?:[.,]0*)?(?:[eE][+-]?0+)?\s*\1""")
_PACKED = re.compile(r"""(["']?)([01]{2,})\1""")
_STRINGS = re.compile(r"""\s*(?:(["'])[01]{2,}\1\s*(?:,\s*|$))+""")
# Where a list opens: first on its line, or after a name, as in `maze = [[`, `array([[` and `"maze": [[`.
_LIST = re.compile(r"""^\s*(?=[\[({]\s*(?:[-+\d\[({]|["']\d|$))|[=:(]\s*(?=[\[({]\s*(?:[\[({]|["']\d|$))""")
# A comment has a space and words, unlike a spreadsheet's #DIV/0! or a # that is meant as a wall.
_COMMENT = re.compile(r"#+\s[\W\d]*[^\W\d].*|^```.*")
_TOKEN = re.compile(r"""[^\s,;"']+""")
_BRACKET = re.compile(r"([\[\](){}])")
# An entry of a row, though perhaps a bad one: a number, a missing value, or packed digits with a slip.
_ENTRY = re.compile(
    r"(?i)[-+]?[\d.]+(e[-+]?\d+)?|#.*[!?]|#?n/a|nan|inf|none|null|true|false|\D?[01]{2,}.*|[01]+\D[01]*"
)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\x1b-\x1f]")  # less those that text files have held
_WORDLESS = re.compile(r"""[\s,;."'\[\](){}]""")
_ONES_TO_ZEROS = str.maketrans("1", "0")
_ONLY_DIGITS = str.maketrans("", "", BLANK + "\"'")


def read_matrix(path: Path) -> np.ndarray:
    """The walls, as a bool array."""
    check_input(path)
    with blaming(path, "cannot be read"), _open_text(path) as file:
        head = file.read(HEAD_BYTES)
        try:
            if "\0" in head:
                raise WrongKind("it is not text")
            if path.stat().st_size > MOST_ENTRIES:
                _refuse_if_too_large(head, file)
            file.seek(0)
            return parse_matrix(file)
        except InputError as error:
            fault = type(error) if _is_meant_as_matrix(head, path.suffix) else WrongKind
            raise fault(f"{path}: {error}") from error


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


def _is_meant_as_matrix(head: str, suffix: str) -> bool:
    """Whether a file with a fault is text, and is named or made like a matrix. No other is quoted."""
    letters = _WORDLESS.sub("", head)
    if _CONTROL.search(head) or 2 * letters.count("\N{REPLACEMENT CHARACTER}") > len(letters):
        return False
    return suffix.lower() in SEPARATORS or 2 * sum(map(letters.count, "01")) >= len(letters)


def _open_text(path: Path) -> TextIO:
    with path.open("rb") as file:
        return path.open(encoding=json.detect_encoding(file.read(HEAD_BYTES)), errors="replace")


def _refuse_if_too_large(head: str, rest: TextIO) -> None:
    """Count the entries without parsing them, which takes a hundredth of the time."""
    rows = "".join(line for line in head.splitlines() if not _is_title(_without_comment(line)))
    marks = "." if "." in rows else "01"
    entries = sum(map(rows.count, marks))
    for chunk in iter(partial(rest.read, CHUNK_LETTERS), ""):
        entries += sum(map(chunk.count, marks))
        if entries > MOST_ENTRIES:
            raise InputError(f"the matrix is {TOO_MANY_ENTRIES}")


def parse_matrix(text_lines: Iterable[str]) -> np.ndarray:
    """The walls, as a bool array."""
    rows, (titles, row_texts) = _Rows(), _titles_and_rows(text_lines)
    for number, row in row_texts:
        rows.add(number, row)
    if not rows.digits:
        raise WrongKind("there are no rows of 0 and 1")
    for number, title in titles:
        if _may_be_row(title, rows.width):
            raise InputError(
                f"line {number}: {title.strip()[:QUOTED_LETTERS]!r} may be a row with a typing slip; "
                "correct it, or delete it if it is a title"
            )
    return np.frombuffer(rows.digits, np.uint8).reshape(-1, rows.width) == ord("1")


def _is_title(line: str) -> bool:
    """Whether a line above the rows is a title, a header or a rule, as against a row with a bad value."""
    tokens = _TOKEN.findall(line)
    values = sum(bool(_VALUE.fullmatch(token)) for token in tokens)
    # Among values, a lone letter is an entry, such as S for the start.
    fewest_letters = 2 if values else 1
    words = sum(
        sum(map(str.isalpha, token)) >= fewest_letters for token in tokens if not _ENTRY.fullmatch(token)
    )
    return words >= max(1, values) or not line.strip(BLANK + '-=_#"{')


def _may_be_row(title: str, width: int) -> bool:
    """Whether it is about as long as a row, and half of it passes for 0 and 1."""
    tokens = _TOKEN.findall(title)
    entries = tokens if len(tokens) == width else list("".join(tokens))
    like_digits = sum(entry in LIKE_DIGITS for entry in entries)
    return abs(len(entries) - width) <= 1 and 2 * like_digits >= max(len(entries), 1)


def _without_comment(line: str) -> str:
    return _COMMENT.sub("", line) if "#" in line or "`" in line else line


def _titles_and_rows(text_lines: Iterable[str]) -> tuple[list[tuple[int, str]], Lines]:
    lines = ((number, _without_comment(line)) for number, line in enumerate(text_lines, 1))
    titles: list[tuple[int, str]] = []
    for number, line in lines:
        if opening := _LIST.search(line):
            rows = _bracketed_rows(chain([(number, line[opening.end() :])], lines))
            is_bare_row = not opening.end() and len(_BRACKET.findall(line)) == 2  # no outer list holds them
            return titles, _evenly_spaced(rows) if is_bare_row else rows
        if not _is_title(line[:1000]):
            rows = (row for row in chain([(number, line)], lines) if row[1].strip(BLANK + '"'))
            return titles, _evenly_spaced(rows)
        if line.strip(BLANK):
            if number > MOST_TITLE_LINES:
                break
            titles.append((number, line))
    return titles, iter(())


def _evenly_spaced(rows: Lines) -> Lines:
    """Some programs put an empty line after every row. One in only some places may part two matrices."""
    last = spacing = 0
    for number, row in rows:
        if last and spacing and number - last != spacing:
            after_gap = number if number - last > spacing else last
            raise InputError(
                f"line {after_gap}: a second matrix may start here, after a gap; "
                "close the gap, or give each its own file"
            )
        last, spacing = number, last and number - last
        yield number, row


def _bracketed_rows(lines: Lines) -> Lines:
    """The innermost lists, which may run over several lines."""
    depth, row_depth, opened_on, closed, text = 0, 0, 0, False, []
    number, after_opening = 0, False
    for number, line in lines:
        for piece in _BRACKET.split(line):
            if len(piece) != 1 or not _BRACKET.match(piece):
                text.append(piece)
                continue
            between, text, opens = "".join(text), [], piece in "[({"
            if after_opening and not opens:
                if closed or row_depth not in (0, depth):
                    raise InputError(f"line {opened_on}: a list that is not a row of the matrix")
                row_depth = depth
                strings = between.split(",") if _STRINGS.fullmatch(between) else []
                yield from ((opened_on, row) for row in [row for row in strings if row.strip()] or [between])
            elif not closed:
                _check_between_rows(number, between, may_be_name=not row_depth)
            depth += 1 if opens else -1
            closed |= depth < row_depth - 1
            opened_on, after_opening = number, opens
    if depth > 0:
        raise InputError(f"line {number}: a bracket is never closed")
    _check_between_rows(number, "".join(text), may_be_name=closed)


def _check_between_rows(number: int, text: str, *, may_be_name: bool) -> None:
    if text.strip(BLANK) and not (may_be_name and _is_title(text)):
        raise InputError(f"line {number}: {text.strip(BLANK)[:QUOTED_LETTERS]!r} stands outside the rows")


class _Values(dict[str, str]):
    """The digit for each way of writing 0 or 1, worked out once."""

    def __missing__(self, token: str) -> str:
        if not (value := _VALUE.fullmatch(token.strip())):
            raise KeyError(token.strip())
        digit = self[token] = value[2] or "0"
        return digit


class _Rows:
    """The entries so far. The first row sets the width, and whether entries are packed."""

    def __init__(self) -> None:
        self.digits = bytearray()
        self.width = 0
        self._values = _Values()
        self._packed, self._empty_columns = False, 0
        self._pattern: str | None = None  # a row known to be good, with its 1s made 0s

    def add(self, number: int, row: str) -> None:
        pattern = row.translate(_ONES_TO_ZEROS)
        if pattern == self._pattern:
            digits = row.translate(_ONLY_DIGITS)
        else:
            digits = self._read(number, row)
            if digits == row.translate(_ONLY_DIGITS):
                self._pattern = pattern
        self.digits += digits.encode()
        if len(self.digits) > MOST_ENTRIES:
            raise InputError(f"the matrix is {TOO_MANY_ENTRIES}")

    def _read(self, number: int, row: str) -> str:
        core = row.strip(BLANK)
        separator = _separator(core)
        packed = _PACKED.fullmatch(core)
        empty_columns = row[: row.find(core)].count(separator) if separator else 0
        if not self.digits:
            self._packed, self._empty_columns = bool(packed), empty_columns
        try:
            if empty_columns != self._empty_columns or not core:
                raise KeyError("")
            if packed and self._packed:
                digits = packed[2]
            else:
                digits = "".join(map(self._values.__getitem__, core.split(separator)))
        except KeyError as error:
            what = repr(error.args[0][:QUOTED_LETTERS]) if error.args[0] else "an empty entry"
            raise InputError(f"line {number}: {what} is not 0 (free) or 1 (wall)") from None
        self.width = self.width or len(digits)
        if len(digits) != self.width:
            raise InputError(
                f"line {number}: a row of {len(digits)}, but the first row has {self.width} entries"
            )
        if self._packed and not packed:
            raise InputError(
                f"line {number}: its entries are separated, but those of the first row are packed"
            )
        return digits


def _separator(row: str) -> str | None:
    """What parts a row's entries; None for spaces. Beside semicolons or tabs, a comma is a decimal mark."""
    if ";" in row:
        return ";"
    if "\t" in row and "\n" not in row and ",\t" not in row:
        return "\t"
    return "," if "," in row else None
