"""The code on a worksheet, which is a stored format."""

import cv2
import numpy as np
import pytest
import segno

from livemaze import LiveSolver, check
from livemaze.marking.find_code import find_code
from livemaze.printing.code import Code
from livemaze.printing.puzzles import Design
from simulation.classroom import own_sheet, photographed


def test_version_1_keeps_its_meaning():
    code = Code(Design(17, 23, round_=True, loops=True), range(123456, 123468), "letter")
    assert Code.parse("LIVEMAZE 1 LETTER 17X23 RL 12 123456") == code
    assert Code.parse(code.text) == code


def test_a_plain_reader_of_qr_codes_reads_the_page():
    text = cv2.QRCodeDetector().detectAndDecode(own_sheet(Design(6, 5), 7).image)[0]
    assert text == "LIVEMAZE 1 A4 6X5 SP 1 7"


@pytest.mark.parametrize(
    "text",
    [
        "LIVEMAZE 2 A4 9X9 SP 1 7",
        "LIVEMAZE 1 A4 999X999 SP 1 7",
        "LIVEMAZE 1 A4 0X9 SP 1 7",
        "LIVEMAZE 1 A4 4X100 SP 1 7",
        "LIVEMAZE 1 A4 9X9 SP 0 7",
        "LIVEMAZE 1 A4 9X9 SP 99 7",
        "LIVEMAZE 1 A4 100X100 SL 12 7",
        "LIVEMAZE 1 A4 9X9 SP 1 " + "9" * 41,
        "a shop's advertisement",
    ],
)
def test_a_code_that_asks_for_an_absurd_maze_is_refused(text):
    image = own_sheet(Design(6, 5), 7).image
    modules = np.uint8(255 - 255 * np.array(segno.make_qr(text).matrix))
    image[122:279, 1325:1482] = cv2.resize(modules, (157, 157), interpolation=cv2.INTER_NEAREST)[..., None]
    assert find_code(image) is None


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (40, 40)])
def test_a_tiny_picture_has_no_code_and_no_maze(size):
    assert check(np.full(size, 255, np.uint8)) == []


def test_a_sheet_with_a_code_is_solved_live():
    sheet = own_sheet(Design(12, 12), 3)
    frame = cv2.resize(
        photographed(sheet.image, np.random.default_rng(1)), (720, 960), interpolation=cv2.INTER_AREA
    )
    with LiveSolver() as solver:
        [maze] = [solver.update(frame, wait=True) for _ in range(10)][-1]
    assert maze.cells == [divmod(cell, 12) for cell in sheet.mazes[0].route]
