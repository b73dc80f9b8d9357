"""`livemaze check`, `--hint` and `--mm`, as a parent, a teacher and a robot's builder use them."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import livemaze as library
from livemaze.maze import Attempt
from livemaze.media.pdf import render_page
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
    assert is_near(changed(Image.open("a.png"), Image.open("a.checked.png")), place, 2.5)
    assert livemaze("check", "a.png", "--json").maze["attempt"]["status"] == line
    assert library.check("a.png")[0].attempt.status == line


def test_each_maze_on_a_page_gets_its_own_verdict(livemaze, monkeypatch):
    worksheet().save("a.png")
    [maze] = library.check("a.png")
    attempts = [Attempt("finished", (1, 2)), Attempt("crosses_wall", (30.4, 40)), Attempt("unclear", (5, 6))]
    monkeypatch.setattr("livemaze.api.check", lambda *_, **__: [replace(maze, attempt=a) for a in attempts])
    run = livemaze("check", "a.png")
    line, tally = run.err.splitlines()
    assert "Maze 1: finished. Maze 2: the line crosses a wall at 30,40. Maze 3: unclear" in line
    assert (run.status, tally) == (1, "Of 3: 1 finished, 1 through a wall, 1 unclear")


def test_a_sheet_with_no_line_is_not_finished_and_its_copy_gives_nothing_away(livemaze):
    worksheet().save("a.png")
    run = livemaze("check", "a.png")
    assert run.status == 1 and "no line" in run.err
    assert not route_pixels(Image.open("a.checked.png")).any()


def test_a_class_set_gets_a_line_for_each_page_and_a_tally(livemaze):
    pages = [*(worksheet(line) for line in LINES.values()), Image.new("L", (300, 400), 255)]
    pages[0].save("class.pdf", save_all=True, append_images=pages[1:], quality=95)
    run = livemaze("check", "class.pdf")
    *lines, wrote, tally = run.err.splitlines()
    assert [line.partition(":")[0] for line in lines] == [f"class.pdf, page {n}" for n in range(1, 5)]
    assert (run.status, wrote) == (1, "Wrote class.checked.pdf")
    assert tally == "Of 4: 1 finished, 1 unfinished, 1 with no line, 1 not checked"
    marked = [
        changed(*(render_page(Path(name), n) for name in ("class.pdf", "class.checked.pdf")))
        for n in range(4)
    ]
    assert [each.any() for each in marked] == [True, True, False, False]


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
