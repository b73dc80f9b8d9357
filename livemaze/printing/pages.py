"""Pages of lines and text, as a vector PDF."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from ttf_opensans import OPENSANS_SEMIBOLD

# Lengths are in points, 72 to the inch, from the page's top left corner.
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARGIN = 62  # room for a thumb beside the maze
CAPTION_SIZE, CAPTION_RISE = 8, 26
CAPITAL_HEIGHT = 0.71  # in font sizes
PNG_DPI = 300

Rgb = tuple[int, int, int]
BLACK: Rgb = (0, 0, 0)
GREY: Rgb = (130, 130, 130)
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Lines(NamedTuple):
    lines: list[np.ndarray]  # each (n, 2) x, y
    width: float | None  # None fills them instead
    colour: Rgb = BLACK


class Text(NamedTuple):
    words: str
    anchor_xy: tuple[float, float]  # on the baseline
    size: float
    room: float  # the text shrinks to be no wider than this
    align: float = LEFT
    colour: Rgb = BLACK


class Page(NamedTuple):
    size_wh: tuple[float, float]
    content: list[Lines | Text]


def caption(command: str, page_wh: tuple[float, float]) -> Text:
    """A command at the foot of the page."""
    width, height = page_wh
    return Text(command, (MARGIN, height - CAPTION_RISE), CAPTION_SIZE, width - 2 * MARGIN, colour=GREY)


def unprintable(words: str) -> list[str]:
    """The characters that the font lacks. PDFium would print a box for each, and drop it from the text."""
    page = Page(PAPERS["a4"], [caption(words, PAPERS["a4"])])
    with as_pdf([page]) as document:
        printed = document[0].get_textpage().get_text_range()
    return [character for character in words if character not in f"{printed} "]


def as_pdf(pages: Iterable[Page]) -> pdfium.PdfDocument:
    document, font_file = pdfium.PdfDocument.new(), OPENSANS_SEMIBOLD.path.read_bytes()
    font_data = (ctypes.c_uint8 * len(font_file)).from_buffer_copy(font_file)
    font = raw.FPDFText_LoadFont(document, font_data, len(font_file), raw.FPDF_FONT_TRUETYPE, True)
    for (width, height), content in pages:
        with closing(document.new_page(width, height)) as page:
            for item in content:
                thing = _path(item) if isinstance(item, Lines) else _text(item, document, font)
                raw.FPDFPageObj_Transform(thing, 1, 0, 0, -1, 0, height)  # a PDF's y runs upwards
                raw.FPDFPage_InsertObject(page, thing)
            page.gen_content()
    raw.FPDFFont_Close(font)
    return document


def save_pdf(document: pdfium.PdfDocument, file: Path) -> None:
    # Through memory, since PDFium's write callback would swallow the error from a full disk.
    document.save(content := BytesIO())
    file.write_bytes(content.getbuffer())


def save_png(document: pdfium.PdfDocument, file: Path) -> None:
    picture = document[0].render(scale=PNG_DPI / 72).to_pil()
    picture.save(file, "PNG", dpi=(PNG_DPI, PNG_DPI))


def _path(item: Lines) -> raw.FPDF_PAGEOBJECT:
    path = raw.FPDFPageObj_CreateNewPath(*item.lines[0][0])
    for first, *rest in (line.round(2).tolist() for line in item.lines):
        raw.FPDFPath_MoveTo(path, *first)
        for point in rest:
            raw.FPDFPath_LineTo(path, *point)
    if item.width:
        raw.FPDFPageObj_SetStrokeColor(path, *item.colour, 255)
        raw.FPDFPageObj_SetStrokeWidth(path, item.width)
        raw.FPDFPageObj_SetLineCap(path, raw.FPDF_LINECAP_ROUND)
        raw.FPDFPageObj_SetLineJoin(path, raw.FPDF_LINEJOIN_ROUND)
        raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_NONE, True)
    else:
        raw.FPDFPageObj_SetFillColor(path, *item.colour, 255)
        raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_WINDING, False)
    return path


def _text(item: Text, document: pdfium.PdfDocument, font: raw.FPDF_FONT) -> raw.FPDF_PAGEOBJECT:
    text = raw.FPDFPageObj_CreateTextObj(document, font, item.size)
    utf16 = f"{item.words}\0".encode("utf-16-le", "surrogatepass")
    raw.FPDFText_SetText(text, (ctypes.c_ushort * (len(utf16) // 2)).from_buffer_copy(utf16))
    raw.FPDFPageObj_SetFillColor(text, *item.colour, 255)
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(text, left, bottom, right, top)
    scale, (x, y) = item.room / max(right.value, item.room), item.anchor_xy
    raw.FPDFPageObj_Transform(text, scale, 0, 0, -scale, x - item.align * scale * right.value, y)
    return text
