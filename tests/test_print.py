import json
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest

from livemaze.cli.app import run
from livemaze.lens.board import find_corners
from livemaze.printing.artwork import fresh_puzzle
from livemaze.printing.layouts import OUTSIDE
from livemaze.printing.pages import MARGIN, PNG_DPI
from simulation.drawing import centre_line
from simulation.judge import follows
from simulation.sheets import shortest_way


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(words):
    assert run(["print", *words.split()]) == 0


def pages_of(name):
    with pdfium.PdfDocument(name) as document:
        return [page.render().to_numpy().copy() for page in document]


def way_through(puzzle):
    return shortest_way(puzzle.passages, *(max(door.cells) for door in puzzle.doors))


def read_back(name, capsys):
    assert run(["solve", "--json", name]) == 0
    return [json.loads(line)["mazes"] for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("round_", [False, True])
@pytest.mark.parametrize("size", [(4, 4), (9, 14), (31, 30)])
def test_exactly_one_way_leads_between_any_two_cells(size, round_):
    puzzle = fresh_puzzle(*size, seed=1, round_=round_)
    count = len(puzzle.layout.centres)
    assert len(puzzle.passages) == count - 1
    assert all(shortest_way(puzzle.passages, 0, cell) for cell in range(0, count, 7))
    assert [OUTSIDE in door.cells for door in puzzle.doors] == [True, True]
    assert len(puzzle.walls()) == len(puzzle.layout.borders) - len(puzzle.passages) - 2


def test_a_page_of_a_set_can_be_printed_again_from_its_caption():
    printed("--size 8x6 --pages 3 -o class.pdf")
    with pdfium.PdfDocument("class.pdf") as document:
        caption = document[2].get_textpage().get_text_range()
    printed(caption.removeprefix("livemaze print"))
    first, second, third = pages_of("class.pdf")
    assert (pages_of("maze.pdf")[0] == third).all()
    assert (first[:700] != second[:700]).any()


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
    assert find_corners(cv2.imread("board.png"), (9, 6)).shape == (54, 2)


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
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(words, cause, capsys):
    assert run(["print", *words.split()]) == 2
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
        list(divmod(cell, columns)) for cell in way_through(fresh_puzzle(rows, columns, 5))
    ]


@pytest.mark.parametrize("across", [6, 15, 40])
def test_a_round_maze_reads_back(across, capsys):
    printed(f"--shape round --size {across} --seed 5 -o a.png")
    [[maze]] = read_back("a.png", capsys)
    puzzle = fresh_puzzle(across, across, 5, round_=True)
    truth = np.vstack(
        [puzzle.doors[0].middle, centre_line(puzzle, way_through(puzzle)), puzzle.doors[1].middle]
    )
    height, width = cv2.imread("a.png").shape[:2]
    pitch = (width - 2 * MARGIN * PNG_DPI / 72) / (2 * np.linalg.norm(puzzle.doors[0].line[0]))
    route = (np.array(maze["route"]) - [width / 2, height / 2]) / pitch
    assert follows(route, np.c_[truth, np.full(len(truth), 0.8)])
    assert maze["grid"] is None
