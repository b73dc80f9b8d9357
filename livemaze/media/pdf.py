"""PDF pages in, as pictures."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from livemaze.errors import InputError
from livemaze.media.files import MOST_PAGES, MOST_PIXELS, TOO_MANY_PIXELS, WrongKind, blaming, too_many_pages

PAGE_SIDE_PX = 2400  # a page's longer side: 205 dpi for A4
LEAST_PIXELS_A_POINT = 2  # 144 dpi, for a poster


def count_pages(path: Path) -> int:
    """Refuses a PDF that is past the limits."""
    with open_pdf(path) as document:
        if len(document) > MOST_PAGES:
            raise too_many_pages(path, len(document))
        for index in range(len(document)):
            size = document.get_page_size(index)
            if size[0] * size[1] * _scale(size) ** 2 > MOST_PIXELS:
                raise InputError(f"{path}: page {index + 1} is {TOO_MANY_PIXELS}")
        return len(document)


def render_page(path: Path, index: int) -> np.ndarray:
    """One page, as BGR. The file is opened afresh, since an open document keeps all that it has drawn."""
    with open_pdf(path) as document, closing(document[index]) as page:
        return page.render(_scale(page.get_size()), force_bitmap_format=pdfium_c.FPDFBitmap_BGR).to_numpy()


@contextmanager
def open_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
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


def pixels_to_page(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    """From the rendered picture to the page, which may be turned and cropped."""
    width, height = np.ceil(np.multiply(page.get_size(), _scale(page.get_size()))).astype(int).tolist()
    to_page = pdfium.PdfPosConv(page, (0, 0, width, height, 0)).to_page
    corner, right, below = np.array([to_page(0, 0), to_page(width, 0), to_page(0, height)])
    across, down = (right - corner) / width, (below - corner) / height
    return pdfium.PdfMatrix(*across, *down, *(corner + (across + down) / 2))
