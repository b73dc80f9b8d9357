"""A copy of a PDF, with lines laid over its pages.

A page's lines are one annotation, its last. So they lie above all else, and the page's own content and
resources are not touched: pdfium loses parts of those when it rewrites them.
"""

import ctypes
import io
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from livemaze.media.pdf import open_pdf, pixels_to_page

HALF_A_CAPITAL = 0.36  # font sizes
PRINTED_AND_FIXED = pdfium_c.FPDF_ANNOT_FLAG_PRINT | pdfium_c.FPDF_ANNOT_FLAG_READONLY


class Stroke(NamedTuple):
    """A line with round ends, in the pixels of the rendered page. One point makes a disc."""

    points_xy: np.ndarray
    width: float | None  # None fills the shape instead
    colour_bgr: Sequence[int]
    opacity: float = 1
    words: str = ""  # written instead, `width` high, with the middle of their left end at the point


def write_overlaid(path: Path, strokes_by_page: Sequence[Sequence[Stroke]], draft: Path) -> None:
    with open_pdf(path) as copy:
        before = [_count_annotations(copy, index) for index in range(len(copy))]
        for index, strokes in enumerate(strokes_by_page):
            _stamp(copy, index, strokes)
        for index, strokes in enumerate(strokes_by_page):
            if _count_annotations(copy, index) != before[index] + bool(strokes):  # it shares another's list
                with open_pdf(path) as original:
                    copy.import_pages(original, [index], index + 1)
                copy.del_page(index)
                _stamp(copy, index, strokes)
        with draft.open("wb") as file:
            copy.save(sink := _Sink(file))
    if sink.error:
        raise sink.error


class _Sink(io.RawIOBase):
    """Keeps the error of a full disk, which would be lost in pdfium's callback."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            self._file.write(data)
        except OSError as error:
            self.error = error
        return len(data)


def _count_annotations(document: pdfium.PdfDocument, index: int) -> int:
    with closing(document[index]) as page:
        return pdfium_c.FPDFPage_GetAnnotCount(page)


def _stamp(document: pdfium.PdfDocument, index: int, strokes: Sequence[Stroke]) -> None:
    if not strokes:
        return
    with closing(document[index]) as page:
        to_page = pixels_to_page(page)
        points = np.vstack([stroke.points_xy for stroke in strokes])
        margin = max(stroke.width or 0 for stroke in strokes) / 2 + 1
        left, bottom, right, top = to_page.on_rect(*(points.min(0) - margin), *(points.max(0) + margin))
        stamp = pdfium_c.FPDFPage_CreateAnnot(page, pdfium_c.FPDF_ANNOT_STAMP)
        pdfium_c.FPDFAnnot_SetRect(stamp, pdfium_c.FS_RECTF(left, top, right, bottom))
        pdfium_c.FPDFAnnot_SetFlags(stamp, PRINTED_AND_FIXED)
        # Like strokes share a path, since pdfium writes all the paths again for each that is added.
        for _, group in groupby(strokes, lambda stroke: stroke[1:]):
            alike = list(group)
            path = _text_of(alike[0], document) if alike[0].words else _path_of(alike)
            pdfium_c.FPDFPageObj_Transform(path, *to_page.get())
            pdfium_c.FPDFAnnot_AppendObject(stamp, path)
        pdfium_c.FPDFPage_CloseAnnot(stamp)


def _text_of(stroke: Stroke, document: pdfium.PdfDocument) -> object:
    text = pdfium_c.FPDFPageObj_NewTextObj(document, b"Helvetica-Bold", stroke.width)
    pdfium_c.FPDFText_SetText(text, (ctypes.c_ushort * (len(stroke.words) + 1))(*map(ord, stroke.words)))
    pdfium_c.FPDFPageObj_SetFillColor(text, *stroke.colour_bgr[2::-1], 255)
    x, y = stroke.points_xy[0].tolist()
    pdfium_c.FPDFPageObj_Transform(text, 1, 0, 0, -1, x, y + HALF_A_CAPITAL * (stroke.width or 0))
    return text


def _path_of(alike: Sequence[Stroke]) -> object:
    stroke = alike[0]
    path = pdfium_c.FPDFPageObj_CreateNewPath(*stroke.points_xy[0].tolist())
    for each in alike:
        first, *rest = each.points_xy.round(2).tolist()
        pdfium_c.FPDFPath_MoveTo(path, *first)
        for point in rest or [(first[0] + 0.01, first[1])]:
            pdfium_c.FPDFPath_LineTo(path, *point)
    rgba = *stroke.colour_bgr[2::-1], round(255 * stroke.opacity)
    if stroke.width is None:
        pdfium_c.FPDFPath_SetDrawMode(path, pdfium_c.FPDF_FILLMODE_WINDING, False)
        pdfium_c.FPDFPageObj_SetFillColor(path, *rgba)
        return path
    pdfium_c.FPDFPath_SetDrawMode(path, pdfium_c.FPDF_FILLMODE_NONE, True)
    pdfium_c.FPDFPageObj_SetStrokeColor(path, *rgba)
    pdfium_c.FPDFPageObj_SetStrokeWidth(path, stroke.width)
    pdfium_c.FPDFPageObj_SetLineCap(path, pdfium_c.FPDF_LINECAP_ROUND)
    pdfium_c.FPDFPageObj_SetLineJoin(path, pdfium_c.FPDF_LINEJOIN_ROUND)
    return path
