"""PDF pages in, as pictures; and the same PDF out, with lines added to its pages."""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from livemaze.errors import InputError
from livemaze.media.files import MOST_PAGES, MOST_PIXELS, TOO_MANY_PIXELS, WrongKind, blaming, too_many_pages

PAGE_SIDE_PX = 2400  # a page's longer side: 205 dpi for A4
LEAST_PIXELS_A_POINT = 2  # 144 dpi, for a poster


class Stroke(NamedTuple):
    """A line with round ends, in the pixels of the rendered page. One point makes a disc."""

    points_xy: np.ndarray
    width: float | None  # None fills the shape instead
    colour_bgr: Sequence[int]
    opacity: float = 1


def count_pages(path: Path) -> int:
    """Refuses a PDF that is past the limits."""
    with _open(path) as document:
        if len(document) > MOST_PAGES:
            raise too_many_pages(path, len(document))
        for index in range(len(document)):
            size = document.get_page_size(index)
            if size[0] * size[1] * _scale(size) ** 2 > MOST_PIXELS:
                raise InputError(f"{path}: page {index + 1} is {TOO_MANY_PIXELS}")
        return len(document)


def render_page(path: Path, index: int) -> np.ndarray:
    """One page, as BGR. The file is opened afresh, since an open document keeps all that it has drawn."""
    with _open(path) as document, closing(document[index]) as page:
        return page.render(_scale(page.get_size()), force_bitmap_format=pdfium_c.FPDFBitmap_BGR).to_numpy()


class MarkedPdf:
    """A copy of a PDF, whose pages keep their text and their sharpness under the strokes."""

    def __init__(self, document: pdfium.PdfDocument) -> None:
        self._document = document

    def add(self, index: int, strokes: Sequence[Stroke]) -> None:
        if not strokes:
            return
        with closing(self._document[index]) as page:
            pixels_to_page = _pixels_to_page(page)
            for stroke in strokes:
                path = _path_of(stroke)
                pdfium_c.FPDFPageObj_Transform(path, *pixels_to_page)
                pdfium_c.FPDFPage_InsertObject(page, path)
            page.gen_content()

    def encode(self) -> memoryview:
        # In memory, since an error in pdfium's callback for writing would be lost.
        self._document.save(file := io.BytesIO())
        return file.getbuffer()


@contextmanager
def marked_pdf(path: Path) -> Iterator[MarkedPdf]:
    with _open(path) as document:
        yield MarkedPdf(document)


@contextmanager
def _open(path: Path) -> Iterator[pdfium.PdfDocument]:
    with blaming(path, "cannot be read"):
        file = path.open("rb")
    try:
        with file, pdfium.PdfDocument(file) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InputError(f"{path}: the PDF needs a password; save a copy without one") from error
        raise WrongKind(f"{path}: not a PDF, or a damaged one") from error


def _scale(size: tuple[float, float]) -> float:
    """Pixels to a point."""
    return max(LEAST_PIXELS_A_POINT, PAGE_SIDE_PX / max(size))


def _pixels_to_page(page: pdfium.PdfPage) -> list[float]:
    """The matrix from the rendered picture to the page, which may be turned and cropped."""
    width, height = np.ceil(np.multiply(page.get_size(), _scale(page.get_size()))).astype(int).tolist()
    to_page = pdfium.PdfPosConv(page, (0, 0, width, height, 0)).to_page
    corner, right, below = np.array([to_page(0, 0), to_page(width, 0), to_page(0, height)])
    across, down = (right - corner) / width, (below - corner) / height
    return [*across, *down, *(corner + (across + down) / 2)]


def _path_of(stroke: Stroke) -> object:
    first, *rest = stroke.points_xy.round(2).tolist()
    path = pdfium_c.FPDFPageObj_CreateNewPath(*first)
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
