import json
import re
import shlex
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest

from livemaze import solve
from livemaze.cli.app import run
from livemaze.lens.board import find_board
from livemaze.printing.layouts import OUTSIDE
from livemaze.printing.puzzles import Design, fresh_puzzle, solution_of
from livemaze.printing.worksheets import DETOUR_COLOUR, SHORTEST_COLOUR, arrange
from simulation.camera import FULL_HD
from simulation.drawing import centre_line
from simulation.judge import resample, runs_forward, sheet_verdict
from simulation.sheets import Sheet, shortest_way
from simulation.stills import staged

PIXELS_A_POINT = 2.5
SIGNS_PT = 40  # above and below a maze, which the camera must show too


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(words):
    assert run(["print", *shlex.split(words)]) == 0


def pages_of(name):
    with pdfium.PdfDocument(name) as document:
        return [page.render().to_numpy().copy() for page in document]


def texts_of(name):
    with pdfium.PdfDocument(name) as document:
        return [page.get_textpage().get_text_range() for page in document]


def sheet_of(design, seeds, page=0):
    """A page of maze.pdf, with the true route through each of its mazes."""
    with pdfium.PdfDocument("maze.pdf") as document:
        image = document[page].render(PIXELS_A_POINT).to_numpy()[..., :3].copy()
    _, pitch, _, centres = arrange(design, len(seeds), "a4")
    routes = []
    for centre, seed in zip(centres, seeds, strict=True):
        puzzle = fresh_puzzle(design, seed)
        line = np.vstack(
            [puzzle.doors[0].middle, centre_line(puzzle, way_through(puzzle)), puzzle.doors[1].middle]
        )
        line -= 0 if design.round_ else design.extent_wh / 2
        routes.append(PIXELS_A_POINT * np.c_[centre + pitch * line, np.full(len(line), 0.8 * pitch)])
    reach = pitch * design.extent_wh / 2 + (0, SIGNS_PT)
    box = PIXELS_A_POINT * np.r_[centres.min(axis=0) - reach, centres.max(axis=0) + reach]
    return Sheet(image, tuple(box), tuple(routes))


def way_through(puzzle):
    return shortest_way(puzzle.passages, *(max(door.cells) for door in puzzle.doors))


def read_back(name, capsys, *options):
    assert run(["solve", "--json", name, *options]) == 0
    return [json.loads(line)["mazes"] for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("round_", [False, True])
@pytest.mark.parametrize("size", [(4, 4), (9, 14), (31, 30)])
def test_exactly_one_way_leads_between_any_two_cells(size, round_):
    puzzle = fresh_puzzle(Design(*size, round_), seed=1)
    count = len(puzzle.layout.centres)
    assert len(puzzle.passages) == count - 1
    assert all(shortest_way(puzzle.passages, 0, cell) for cell in range(0, count, 7))
    assert [OUTSIDE in door.cells for door in puzzle.doors] == [True, True]
    assert len(puzzle.walls()) == len(puzzle.layout.borders) - len(puzzle.passages) - 2


@pytest.mark.parametrize(
    ("round_", "way"),
    [
        (False, [0, 1, 6, 5, 10, 15, 20, 25, 26, 21, 16, 17, 22, 27, 28, 29]),
        (True, [15, 14, 4, 3, 11, 10, 9]),
    ],
)
def test_a_seed_keeps_its_maze_from_release_to_release(round_, way):
    assert way_through(fresh_puzzle(Design(6, 5, round_), 7)) == way


@pytest.mark.parametrize("options", ["", "--loops --per-page 3", "--shape round"])
def test_a_page_of_a_set_can_be_printed_again_from_its_caption(options):
    printed(f"--size 8x6 --pages 3 {options} -o class.pdf")
    printed(texts_of("class.pdf")[2].partition("livemaze print")[2])
    first, second, third = pages_of("class.pdf")
    assert (pages_of("maze.pdf")[0] == third).all()
    assert (first[:700] != second[:700]).any()


@pytest.mark.parametrize(
    "title",
    [
        "Class 3 (b) \\ 100% [/red] <b>",
        ") Tj /JS (x",
        "Łamigłówka: Лабиринт, Λαβύρινθος",
        "Wide " * 15 + "end",
    ],
)
def test_a_title_stays_text_and_stays_on_the_page(title):
    assert run(["print", "--answers", "--title", title]) == 0
    worksheet, key = texts_of("maze.pdf")
    assert worksheet.splitlines()[:2] == [title, "Name"]
    assert key.splitlines()[0] == f"Answers: {title}"
    assert all((page[:110, -55:] == 255).all() for page in pages_of("maze.pdf"))


def test_each_maze_has_its_signs_and_the_number_of_its_key():
    printed("--pages 4 --per-page 2 --answers --seed 11")
    texts = texts_of("maze.pdf")
    numbers = [list(map(int, re.findall(r"No\. (\d+)", text))) for text in texts]
    assert numbers == [[11, 12], [13, 14], [15, 16], [17, 18], [11, 12, 13, 14, 15, 16], [17, 18]]
    for sign in "START", "FINISH":
        assert [text.count(sign) for text in texts] == list(map(len, numbers))


@pytest.mark.parametrize("options", ["", "--shape round", "--loops"])
def test_a_key_shows_the_shortest_route_and_the_worksheet_does_not(options):
    printed(f"--size 9 --per-page 4 --answers --seed 3 {options}")
    design = Design(9, 9, "round" in options, "loops" in options)
    worksheet, key = (sheet_of(design, range(3, 7), page) for page in (0, 1))
    x, y = np.vstack([resample(route, 5)[0][:, :2] for route in key.routes]).astype(int).T
    assert (key.image[y, x] == SHORTEST_COLOUR[::-1]).all()
    assert (worksheet.image[y, x] == 255).all()
    assert (key.image == DETOUR_COLOUR[::-1]).all(axis=2).any() == design.loops


@pytest.mark.parametrize("design", [Design(4, 4), Design(6, 20), Design(4, 4, True), Design(15, 15, True)])
def test_with_loops_backtracking_always_goes_the_long_way(design):
    for seed in range(5):
        puzzle = fresh_puzzle(design._replace(loops=True), seed)
        shortest, detour = (solution_of(puzzle, search).cells for search in ("bfs", "backtrack"))
        assert len(way_through(puzzle)) == shortest < detour


def test_the_solver_finds_both_of_the_lengths_that_a_key_gives(capsys):
    printed("--loops --per-page 2 --answers --size 9 --seed 1")
    on_key = re.findall(r"BFS (\d+) cells, backtracking (\d+)", texts_of("maze.pdf")[1])
    for search, lengths in zip(("bfs", "backtrack"), zip(*on_key, strict=True), strict=True):
        worksheet, _ = read_back("maze.pdf", capsys, "--search", search)
        assert tuple(str(len(maze["cells"])) for maze in worksheet) == lengths


@pytest.mark.parametrize(
    ("words", "size"),
    [("", (595, 842)), ("--paper Letter", (612, 792)), ("--size 10x20", (842, 595))],
)
def test_a_pdf_is_lines_on_the_paper_asked_for(words, size):
    printed(words)
    with pdfium.PdfDocument("maze.pdf") as document:
        assert document[0].get_size() == pytest.approx(size, abs=0.5)
        kinds = {thing.type for thing in document[0].get_objects()}
    assert kinds == {pdfium.raw.FPDF_PAGEOBJ_PATH, pdfium.raw.FPDF_PAGEOBJ_TEXT}


def test_the_chessboard_is_the_one_that_calibrate_looks_for():
    printed("--shape chessboard -o board.png")
    assert find_board(cv2.imread("board.png"), (9, 6)).shape == (54, 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--size 3x9", "from 4 to 100"),
        ("--size 101", "from 4 to 100"),
        ("--size 4x41", "at most 10 times"),
        ("--size big", "not 'big'"),
        ("-o maze.doc", "must end in .pdf or .png"),
        ("--pages 2 -o maze.png", "holds one page"),
        ("-o nowhere/maze.pdf", "cannot be written"),
        ("--seed -1", "--seed"),
        ("--answers -o maze.png", "holds one page"),
        ("--answers --pages 500", "584 pages, and the limit is 500"),
        ("--per-page 13", "--per-page"),
        ("--per-page 4 --size 60", "a page holds 2"),
        ("--shape chessboard --loops", "not for a chessboard"),
        (f"--title {'x' * 81}", "81 characters"),
        ("--title 'Maze \u8ff7'", "the font has no '\u8ff7'"),
        ("--title caf\udce9", "the font has no"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(words, cause, capsys):
    assert run(["print", *shlex.split(words)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_an_existing_file_needs_force():
    Path("maze.pdf").write_text("mine")
    assert run(["print"]) == 2
    assert Path("maze.pdf").read_text() == "mine"
    printed("--force")
    assert len(pages_of("maze.pdf")) == 1


@pytest.mark.parametrize(
    ("rows", "columns", "name"),
    [(17, 23, "a.pdf"), (23, 17, "a.png"), (4, 4, "a.pdf"), (4, 40, "a.pdf"), (100, 100, "a.pdf")],
)
def test_a_square_maze_reads_back(rows, columns, name, capsys):
    printed(f"--size {rows}x{columns} --seed 5 -o {name}")
    [[maze]] = read_back(name, capsys)
    assert maze["grid"] == [rows, columns]
    assert maze["cells"] == [
        list(divmod(cell, columns)) for cell in way_through(fresh_puzzle(Design(rows, columns), 5))
    ]


@pytest.mark.parametrize("through_camera", [False, True])
@pytest.mark.parametrize(
    ("design", "per_page", "is_key"),
    [
        (Design(15, 15), 1, False),
        (Design(15, 15, loops=True), 1, False),
        (Design(10, 10), 4, False),
        (Design(10, 10), 4, True),
        (Design(6, 6, round_=True), 1, False),
        (Design(15, 15, round_=True), 2, False),
        (Design(15, 15, round_=True, loops=True), 1, False),
        (Design(40, 40, round_=True), 1, False),
    ],
)
def test_a_page_reads_back_from_start_to_finish(design, per_page, is_key, through_camera):
    options = " --shape round" * design.round_ + " --loops" * design.loops
    printed(f"--size {design.rows} --per-page {per_page} --seed 5 --answers{options}")
    sheet = sheet_of(design, range(5, 5 + per_page), page=int(is_key))
    still = staged("page", sheet, np.random.default_rng(5), FULL_HD)
    mazes = solve(still.shoot() if through_camera else sheet.image)
    assert sheet_verdict(mazes, sheet, still.view if through_camera else None) == "right"
    for maze in mazes:
        route = still.view.to_sheet(maze.route) if through_camera else maze.route
        truth = min(
            sheet.routes, key=lambda true: np.linalg.norm(true[0, :2] + true[-1, :2] - route[0] - route[-1])
        )
        assert runs_forward(route, truth)


def test_every_maze_on_a_crowded_page_reads_back(tmp_path):
    file = tmp_path / "crowded.png"
    assert run(["print", "--size", "9", "--per-page", "12", "--seed", "9", "-o", str(file)]) == 0
    assert [maze.status for maze in solve(file)] == ["solved"] * 12
