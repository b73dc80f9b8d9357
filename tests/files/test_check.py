"""`livemaze check`, `--hint` and `--mm`, as a parent, a teacher and a robot's builder use them."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

import livemaze as library
from livemaze.maze import Attempt
from livemaze.media.pdf import render_page
from livemaze.printing.puzzles import Design
from simulation.classroom import filled_in, other_sheet
from tests.files.samples import block_walls, files_here, film, frames_of, route_pixels, save_matrix

PITCH, MARGIN, SIDE = 48, 80, 8
WALLS = block_walls(5, SIDE, SIDE)
WAY = library.solve_matrix(WALLS, start=(1, 0), goal=(2 * SIDE - 1, 2 * SIDE)).route  # x, y in half cells


def on_page(half_cells_xy):
    return (MARGIN + np.multiply(half_cells_xy, PITCH / 2)).astype(np.int32)


def worksheet(line=()):
    """The maze in black, with a line in orange crayon along these half cells."""
    page = np.full((SIDE * PITCH + 2 * MARGIN,) * 2, 255, np.uint8)
    for y, x in np.argwhere(WALLS & (np.indices(WALLS.shape).sum(0) % 2 == 1)):
        cv2.line(page, on_page((x - x % 2, y - y % 2)), on_page((x + x % 2, y + y % 2)), 0, 5, cv2.LINE_AA)
    page = cv2.cvtColor(page, cv2.COLOR_GRAY2RGB)
    if len(line):
        wobble = np.random.default_rng(0).uniform(-0.2, 0.2, np.shape(line))
        crayon = cv2.polylines(
            np.full_like(page, 255), [on_page(line + wobble)], False, (240, 130, 30), 4, cv2.LINE_AA
        )
        page = np.minimum(page, crayon)  # it does not lighten the print
    return Image.fromarray(page)


HALFWAY = len(WAY) // 4 * 2
CAPTION = np.s_[MARGIN + SIDE * PITCH :, : MARGIN + 3 * PITCH]
LINES = {"finished": WAY, "unfinished": WAY[:HALFWAY], "blank": ()}


def is_near(mask, half_cells_xy, pitches):
    """Whether something is drawn, and all of it this near to a place."""
    distances = np.hypot(*(np.argwhere(mask)[:, ::-1] - on_page(half_cells_xy)).T)
    return mask.any() and distances.max() < pitches * PITCH


def changed(before, after):
    return (np.asarray(before) != np.asarray(after)).any(axis=2)


def blue(picture):
    red, _, blue = np.asarray(picture.convert("RGB"), int).transpose(2, 0, 1)
    return blue - red > 120


@pytest.mark.parametrize(
    ("line", "words", "place", "status"),
    [
        ("finished", "finished.", WAY[-1], 0),
        ("unfinished", "the line stops at", WAY[HALFWAY - 1], 1),
    ],
)
def test_a_line_gets_its_verdict_and_a_ring_but_not_the_route(line, words, place, status, livemaze):
    worksheet(LINES[line]).save("a.png")
    run = livemaze("check", "a.png")
    [message] = run.err.splitlines()
    assert run.status == status and words in message and message.endswith("Wrote a.checked.png")
    marks = changed(Image.open("a.png"), Image.open("a.checked.png"))
    assert marks[CAPTION].any()
    marks[CAPTION] = False
    assert is_near(marks, place, 2.5)
    assert livemaze("check", "a.png", "--json").maze["attempt"]["status"] == line
    assert library.check("a.png")[0].attempt.status == line


def test_each_maze_on_a_page_gets_its_own_verdict(livemaze, monkeypatch):
    worksheet().save("a.png")
    [maze] = library.check("a.png")
    attempts = [Attempt("finished", (1, 2)), Attempt("crosses_wall", (30.4, 40)), Attempt("unclear", (5, 6))]
    monkeypatch.setattr("livemaze.api.check", lambda *_, **__: [replace(maze, attempt=a) for a in attempts])
    run = livemaze("check", "a.png")
    line, tally, doubts = run.err.splitlines()
    assert "Maze 1: finished. Maze 2: the line crosses a wall at 30,40. Maze 3: unclear" in line
    assert (run.status, tally) == (1, "Of 3 mazes: 1 finished, 1 through a wall, 1 unclear")
    assert doubts == "Look again at a.png"


def test_a_sheet_with_no_line_is_not_finished_and_its_copy_gives_nothing_away(livemaze):
    worksheet().save("a.png")
    run = livemaze("check", "a.png")
    assert run.status == 1 and "no line" in run.err
    assert not route_pixels(Image.open("a.checked.png")).any()


def test_a_class_set_gets_a_line_for_each_page_and_a_tally(livemaze):
    pages = [*(worksheet(line) for line in LINES.values()), Image.new("L", (300, 400), 255)]
    pages[0].save("class.pdf", save_all=True, append_images=pages[1:], quality=95)
    run = livemaze("check", "class.pdf")
    *lines, wrote, tally, doubts = run.err.splitlines()
    assert [line.partition(":")[0] for line in lines] == [f"class.pdf, page {n}" for n in range(1, 5)]
    assert (run.status, wrote) == (1, "Wrote class.checked.pdf")
    assert tally == "Of 3 mazes: 1 finished, 1 unfinished, 1 with no line"
    assert doubts == "Look again at class.pdf, page 4"
    with pdfium.PdfDocument("class.checked.pdf") as copy:
        for page in copy:
            pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
        copy.save("flat.pdf")
    with pdfium.PdfDocument("flat.pdf") as flat:
        words = [page.get_textpage().get_text_range() for page in flat]
    assert words == ["Finished", "Unfinished", "No line", "No maze found: look again"]


def test_a_mark_book_has_a_row_for_each_maze_and_its_names_stay_text(livemaze):
    worksheet(WAY).save("=1+1.png")
    worksheet().save("Жанна, 李.pdf", save_all=True, append_images=[Image.new("L", (300, 400), 255)])
    livemaze("check", "=1+1.png", "Жанна, 李.pdf", "lost.png", "--csv", "marks.csv")
    assert Path("marks.csv").read_bytes().decode().splitlines() == [
        "\N{BYTE ORDER MARK}file,page,maze,verdict",
        "'=1+1.png,1,1,finished",
        '"Жанна, 李.pdf",1,1,no_line',
        '"Жанна, 李.pdf",2,,not_checked',
        "lost.png,1,,not_checked",
    ]


def test_a_mark_book_replaces_nothing_unasked(livemaze):
    worksheet(WAY).save("a.png")
    Path("marks.csv").write_text("last term")
    assert livemaze("check", "a.png", "--csv", "marks.csv").is_refusal("marks.csv", "--force")
    assert livemaze("check", "a.png", "--csv", "a.png", "--force").is_refusal("is an input")
    assert livemaze("check", "a.png", "--csv", "a.checked.png").is_refusal("checked copy")
    assert sorted(files_here()) == ["a.png", "marks.csv"]


def test_the_pages_of_a_blank_are_matched_in_any_order(livemaze):
    sheets, rng = [other_sheet(Design(8, 8), seed) for seed in (1, 2, 3)], np.random.default_rng(1)
    first, second = (Image.fromarray(sheet.image) for sheet in sheets[:2])
    second.save("blank.pdf", save_all=True, append_images=[first], resolution=200)
    for name, sheet, habit in zip("abc", sheets, ["scribbles", "half way", "blank"], strict=True):
        cv2.imwrite(f"{name}.jpg", filled_in(sheet, [habit], "black felt", rng))
    a, b, c, _ = livemaze("check", "a.jpg", "b.jpg", "c.jpg", "--blank", "blank.pdf").err.splitlines()
    assert "crosses a wall" in a and "unfinished" in b and "blank" not in a + b
    assert "no line was found. The blank does not match this page." in c


def test_a_blank_that_matches_no_page_is_an_error(livemaze):
    worksheet(WAY).save("a.png")
    cv2.imwrite("other.png", other_sheet(Design(8, 8), 1).image)
    assert livemaze("check", "a.png", "--blank", "other.png").is_refusal("other.png", "matches no page")
    assert livemaze("check", "a.png", "--blank", "lost.pdf").is_refusal("lost.pdf")
    assert livemaze("check", "a.png", "--blank", save_matrix()).is_refusal("m.txt", "not a picture")
    assert "a.checked.png" not in files_here()


@pytest.mark.parametrize("command", ["solve", "check"])
def test_the_record_holds_as_many_stretches_as_were_asked_for(command, livemaze):
    worksheet(WAY[:6]).save("a.png")
    one, two = (livemaze(command, "a.png", "--json", hint).maze["hint"] for hint in ("--hint", "--hints=2"))
    assert np.abs(one[0] - on_page(WAY[5])).max() < 5
    assert len(one) < len(two) and two[: len(one)] == one
    assert "hint" not in livemaze(command, "a.png", "--json").maze


def test_a_folder_is_checked_in_order_without_its_other_files(livemaze):
    Path("scans").mkdir()
    for name in ("scan-10.png", "scan-2.JPG", "scan-2.checked.JPG", ".hidden.png"):
        worksheet(WAY).save(f"scans/{name}")
    Path("scans/names.txt").write_text("the class")
    run = livemaze("check", "scans", "--json", "-o", "marked")
    assert [Path(record["source"]).name for record in run.records] == ["scan-2.JPG", "scan-10.png"]
    assert run.status == 0
    assert sorted(path.name for path in Path("marked").iterdir()) == [
        "scan-10.checked.png",
        "scan-2.checked.JPG",
    ]


def test_what_cannot_be_checked_is_named_and_the_rest_goes_on(livemaze):
    Path("empty").mkdir()
    worksheet(WAY).save("a.png")
    assert livemaze("check", "empty").is_refusal("empty", "no picture")
    assert livemaze("check", save_matrix()).is_refusal("m.txt", "livemaze solve")
    assert livemaze("check", "missing.png", "a.png").status == 2 and "a.checked.png" in files_here()


@pytest.mark.parametrize("command", ["solve", "check"])
@pytest.mark.parametrize(("line", "first"), [("blank", 0), ("unfinished", HALFWAY - 1)])
def test_a_hint_goes_on_from_where_the_line_stops(command, line, first, livemaze):
    worksheet(LINES[line]).save("a.png")
    livemaze(command, "a.png", "--hint", "-o", "out.png")
    x, y = on_page([(a + b) / 2 for a, b in pairwise(WAY)]).T
    covered = np.flatnonzero(cv2.dilate(blue(Image.open("out.png")).view(np.uint8), np.ones((9, 9)))[y, x])
    assert first - 2 <= covered[0] <= first + 3 and covered[-1] < len(WAY) - 5


def test_a_hint_is_all_that_a_pdf_a_video_and_a_matrix_show(livemaze):
    worksheet().save("a.pdf", quality=95)
    film("a.mp4", image=np.asarray(worksheet()), times=20)
    save_matrix("a.txt", WALLS[1:-1, 1:-1].astype(int))
    shown = {
        ("solve", "a.pdf"): lambda name: blue(Image.fromarray(render_page(Path(name), 0)[..., ::-1])).sum(),
        ("video", "a.mp4"): lambda name: blue(frames_of(name)[-1].to_image()).sum(),
        ("solve", "a.txt"): lambda name: Path(name).read_text().count("*"),
    }
    for words, amount in shown.items():
        hint, whole = f"hint-{words[1]}", f"whole-{words[1]}"
        assert livemaze(*words, "--hint", "-o", hint).status == livemaze(*words, "-o", whole).status == 0
        assert 0 < amount(hint) < 0.8 * amount(whole), words


@pytest.mark.parametrize(("command", "name"), [("solve", "a.png"), ("video", "a.mp4"), ("solve", "a.txt")])
def test_mm_puts_the_waypoints_in_millimetres(command, name, livemaze):
    worksheet().save("a.png")
    film("a.mp4", image=np.asarray(worksheet()))
    save_matrix("a.txt", np.zeros((SIDE, SIDE), int))
    [in_cells], [in_mm] = (
        livemaze(command, name, "--json", *size).records[-1]["mazes"] for size in ([], ["--mm=160x100.8"])
    )
    assert in_cells["waypoints"][0] == [0.5, 0.5]
    assert np.multiply(in_cells["waypoints"], (20, 12.6)) == pytest.approx(np.array(in_mm["waypoints"]))


@pytest.mark.parametrize("size", ["180", "0x10", "ax3", "1x2x3", "infx1", "-4x4", ""])
def test_a_bad_size_is_refused(size, livemaze):
    assert livemaze("solve", save_matrix(), f"--mm={size}").is_refusal("--mm")
