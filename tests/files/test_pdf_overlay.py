"""A solved PDF shows its route above all else, and differs from the original in nothing but that."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from livemaze.media.pdf import render_page
from tests.files.samples import drawing
from tests.files.test_check import WAY, worksheet


def stream(keys, content):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (keys, len(content), content)


def write_pdf(picture, pages, *others, catalog=b""):
    """Object 3 is the picture, and `others` follow it. Each of `pages` is a page's own keys."""
    picture, first_page = picture.convert("RGB"), 4 + len(others)
    kids = b" ".join(b"%d 0 R" % (first_page + index) for index in range(len(pages)))
    keys = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8" % picture.size
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 600 800]>>" % (kids, len(pages)),
        stream(keys, picture.tobytes()),
        *others,
        *(b"<</Type/Page/Parent 2 0 R%s>>" % page for page in pages),
    ]
    body, table = b"%PDF-1.7\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))
    Path("a.pdf").write_bytes(body + table + trailer)


PLACED = b"500 0 0 400 50 200 cm "
PAGE = b"/Resources<</XObject<</Maze 3 0 R/Form 5 0 R>>>>/Contents 4 0 R"
FORM = stream(b"/Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</Maze 3 0 R>>>>", b"/Maze Do")
PASTED = b"<</Type/Annot/Subtype/%s/F 4/Rect[50 200 550 600]/AP<</N 5 0 R>>>>"
LINK = b"<</Type/Annot/Subtype/Link/Rect[0 0 9 9]>>"
FONT = b"/Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>"
PDFS = {
    "a stamp": ([b"/Annots[4 0 R]"], PASTED % b"Stamp", FORM),
    "a stamp on a turned page": (
        [b"/Annots[4 0 R]/Rotate 90/CropBox[9 99 590 700]"],
        PASTED % b"Stamp",
        FORM,
    ),
    "a note": ([b"/Annots[4 0 R]"], PASTED % b"FreeText", FORM),
    "a clip left open": ([PAGE], stream(b"", b"q " + PLACED + b"/Maze Do Q 0 0 600 40 re W n"), FORM),
    "a state left open": ([PAGE], stream(b"", b"q q " + PLACED + b"/Maze Do [9] 0 d"), FORM),
    "a form that inherits": (
        [PAGE],
        stream(b"", PLACED + b"/Form Do"),
        stream(b"/Subtype/Form/BBox[0 0 1 1]", b"/Maze Do"),
    ),
    "a font chosen early": (
        [b"/Resources<</XObject<</Maze 3 0 R>>%s>>/Contents 4 0 R" % FONT],
        stream(b"", b"BT /F1 20 Tf ET BT 50 750 Td (Class 3) Tj ET " + PLACED + b"/Maze Do"),
    ),
    "one list of annotations for all pages": (
        [b"/Annots 6 0 R", PAGE + b"/Annots 6 0 R", PAGE.replace(b"4 0 R", b"7 0 R/Annots 6 0 R")],
        stream(b"", PLACED + b"/Maze Do"),
        FORM,
        b"[%s]" % LINK,
        stream(b"", b"400 0 0 300 20 20 cm /Maze Do"),
    ),
}
each_pdf = pytest.mark.parametrize("parts", PDFS.values(), ids=PDFS)


def changes(index):
    """Where the page of out.pdf differs from that of a.pdf."""
    before, after = (render_page(Path(name), index) for name in ("a.pdf", "out.pdf"))
    return (before != after).any(axis=2)


def near(shape, line_xy, reach):

    line = np.int32([line_xy[0], *line_xy])
    return cv2.polylines(np.zeros(shape, np.uint8), [line], False, 1, round(2 * reach)).astype(bool)


@each_pdf
def test_only_the_route_differs_and_all_of_it_shows(parts, livemaze):
    write_pdf(drawing(), *parts)
    run = livemaze("solve", "a.pdf", "--json", "-o", "out.pdf")
    assert run.status == 0
    for index, record in enumerate(run.records):
        changed = changes(index)
        if not record["mazes"]:
            assert not changed.any()
            continue
        [maze] = record["mazes"]
        route = np.array(maze["route"])
        cell_px = np.median(np.hypot(*np.diff(route, axis=0).T))
        x, y = ((route[1:] + route[:-1]) / 2).round().astype(int).T
        assert maze["status"] == "solved" and changed[y, x].mean() > 0.95
        assert not (changed & ~near(changed.shape, route, 0.6 * cell_px)).any()


@pytest.mark.parametrize("name", ["a stamp", "a form that inherits"])
def test_a_checked_pdf_is_written_in_the_same_way(name, livemaze):
    write_pdf(worksheet(WAY), *PDFS[name])
    maze = livemaze("check", "a.pdf", "--json", "-o", "out.pdf").maze
    changed = changes(0)
    assert (changed & near(changed.shape, [maze["attempt"]["at"]], 300)).any() and changed.mean() < 0.05
