"""Lay artwork out on paper, as vector PDF pages."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from livemaze.printing.artwork import Artwork

# Lengths are in points, 72 to the inch.
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARGIN = 62  # room for a thumb beside the maze
CAPTION_SIZE, CAPTION_BASELINE, CAPTION_GREY = 8, 26, 130
PNG_DPI = 300


def lay_out(artworks: Iterable[Artwork], paper: str) -> pdfium.PdfDocument:
    """A page for each artwork, turned sideways for one that is wider than tall."""
    document = pdfium.PdfDocument.new()
    for artwork in artworks:
        corners = np.vstack(artwork.lines)
        low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
        size = np.array(sorted(PAPERS[paper], reverse=round(extent[0]) > round(extent[1])))
        scale = ((size - 2 * MARGIN) / extent).min()
        lines = [size / 2 + (line - low - extent / 2) * [scale, -scale] for line in artwork.lines]
        page = document.new_page(*size.tolist())
        raw.FPDFPage_InsertObject(page, _path(lines, artwork.line_width and artwork.line_width * scale))
        raw.FPDFPage_InsertObject(page, _caption(document, artwork.caption))
        page.gen_content()
        page.close()
    return document


def save_pdf(document: pdfium.PdfDocument, file: Path) -> None:
    # Through memory, since PDFium's write callback would swallow the error from a full disk.
    document.save(content := BytesIO())
    file.write_bytes(content.getbuffer())


def save_png(document: pdfium.PdfDocument, file: Path) -> None:
    picture = document[0].render(scale=PNG_DPI / 72, grayscale=True).to_pil()
    picture.save(file, "PNG", dpi=(PNG_DPI, PNG_DPI))


def _path(lines: list[np.ndarray], line_width: float | None) -> raw.FPDF_PAGEOBJECT:
    path = raw.FPDFPageObj_CreateNewPath(*lines[0][0])
    for first, *rest in (line.round(2).tolist() for line in lines):
        raw.FPDFPath_MoveTo(path, *first)
        for point in rest:
            raw.FPDFPath_LineTo(path, *point)
    if line_width:
        raw.FPDFPageObj_SetStrokeWidth(path, line_width)
        raw.FPDFPageObj_SetLineCap(path, raw.FPDF_LINECAP_ROUND)
        raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_NONE, True)
    else:
        raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_WINDING, False)
    return path


def _caption(document: pdfium.PdfDocument, words: str) -> raw.FPDF_PAGEOBJECT:
    text = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", CAPTION_SIZE)
    raw.FPDFText_SetText(text, (ctypes.c_ushort * (len(words) + 1))(*map(ord, words)))
    raw.FPDFPageObj_SetFillColor(text, CAPTION_GREY, CAPTION_GREY, CAPTION_GREY, 255)
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, MARGIN, CAPTION_BASELINE)
    return text
