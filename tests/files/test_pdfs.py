from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from livemaze import draw, solve
from livemaze.media.pdf import render_page
from tests.files.samples import drawing, files_here, is_the_route, route_pixels


def save_pdf(name, *pages):
    pages[0].save(name, "PDF", save_all=True, append_images=pages[1:])


def blank_pdf(name, pages, size=(200, 200)):
    with pdfium.PdfDocument.new() as document:
        for _ in range(pages):
            document.new_page(*size).close()
        document.save(name)


def drawn_on(name, index):
    return route_pixels(Image.fromarray(render_page(Path(name), index)))


def test_each_page_gets_a_record_and_its_route(livemaze):
    save_pdf("class.pdf", drawing(), Image.new("L", (300, 400), 255), drawing())
    run = livemaze("solve", "--json", "class.pdf")
    assert [(record["page"], len(record["mazes"])) for record in run.records] == [(1, 1), (2, 0), (3, 1)]
    assert run.status == 0 and is_the_route(run.records[2]["mazes"][0])

    run = livemaze("solve", "class.pdf")
    assert run.err == "class.pdf: a route on 2 of 3 pages. Wrote class.solved.pdf\n"
    with pdfium.PdfDocument("class.solved.pdf") as solved:
        assert [solved.get_page_size(index) for index in range(len(solved))] == [
            (480, 320),
            (300, 400),
            (480, 320),
        ]
    assert [drawn_on("class.solved.pdf", index).any() for index in range(3)] == [True, False, True]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_route_lies_where_the_record_says_on_a_turned_and_cropped_page(rotation, livemaze):
    save_pdf("plain.pdf", drawing().rotate(rotation, expand=True))
    with pdfium.PdfDocument("plain.pdf") as document:
        page = document[0]
        page.set_cropbox(10, 15, page.get_width() - 5, page.get_height() - 12)
        page.set_rotation(rotation)
        document.save("turned.pdf")
    maze = livemaze("solve", "--json", "turned.pdf", "-o", "out.pdf").maze
    route = np.array(maze["route"])
    x, y = ((route[1:] + route[:-1]) / 2).round().astype(int).T  # the corners are drawn rounded
    coloured = drawn_on("out.pdf", 0)
    assert is_the_route(maze) and coloured[y, x].mean() > 0.95 and coloured.mean() < 0.35


@pytest.mark.parametrize("style", ["line", "cells"])
@pytest.mark.parametrize("shape", ["square", "round"])
def test_a_pdf_gets_the_overlay_that_a_picture_gets(shape, style, livemaze):
    livemaze("print", "--size", 8, "--shape", shape, "--seed", 1)
    assert livemaze("solve", "maze.pdf", "--style", style).status == 0
    page = render_page(Path("maze.pdf"), 0)
    wanted, drawn = (
        route_pixels(Image.fromarray(draw(page, solve(page), style))),
        drawn_on("maze.solved.pdf", 0),
    )
    assert (wanted & drawn).sum() > 0.93 * (wanted | drawn).sum()


def test_a_pdf_under_another_name_comes_back_as_a_pdf(livemaze):
    save_pdf("download.jpg", drawing())
    assert livemaze("solve", "download.jpg").status == 0
    assert files_here() == ["download.jpg", "download.solved.pdf"]


def test_a_pdf_with_no_maze_is_not_copied(livemaze):
    blank_pdf("blank.pdf", 2)
    assert livemaze("solve", "blank.pdf").status == 1
    assert files_here() == ["blank.pdf"]


def test_a_pdf_cannot_be_written_as_a_picture(livemaze):
    blank_pdf("blank.pdf", 1)
    assert livemaze("solve", "blank.pdf", "-o", "out.png").is_refusal("out.png", ".pdf")


def test_a_truncated_pdf_is_refused(livemaze):
    save_pdf("cut.pdf", drawing())
    Path("cut.pdf").write_bytes(Path("cut.pdf").read_bytes()[:3000])
    assert livemaze("solve", "cut.pdf").is_refusal("cut.pdf", "damaged")


def test_a_locked_pdf_is_refused(livemaze):
    save_pdf("locked.pdf", drawing())
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >> /Root" % (b"o" * 32, b"u" * 32)
    Path("locked.pdf").write_bytes(Path("locked.pdf").read_bytes().replace(b"/Root", lock))
    assert livemaze("solve", "locked.pdf").is_refusal("locked.pdf", "password")
