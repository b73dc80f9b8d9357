"""Rows for a mark book, as a CSV file that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Iterable

HEADINGS = ("file", "page", "maze", "verdict")
FORMULA_SIGNS = ("=", "+", "-", "@")


def encode_mark_book(rows: Iterable[tuple[str, int | None, int | None, str]]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(HEADINGS)
    for file, *rest in rows:
        writer.writerow(["'" * file.lstrip().startswith(FORMULA_SIGNS) + file, *rest])
    return text.getvalue().encode("utf-8-sig")  # without that mark, Excel takes it for a local alphabet
