"""Verdicts on worksheets as children fill them in, whether the blank is named, given or redrawn."""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import InputError, check, solve
from livemaze.printing.puzzles import Design
from simulation import classroom
from simulation.classroom import HABITS, TOOLS, as_jpeg, filled_in, photocopied, photographed, scanned

SQUARE, ROUND = Design(9, 9), Design(10, 10, round_=True)
CAPTURES = {
    "upside down": lambda image, rng: scanned(image, rng, 180),
    "black and white": photocopied,
    "JPEG 40": lambda image, rng: as_jpeg(scanned(image, rng), 40),
    "bent": lambda image, rng: photographed(image, rng, curl=0.08),
    "signed": lambda image, rng: scanned(classroom.signed(image, 560, rng), rng),
}


@cache
def sheet_of(design=SQUARE, is_own=True):
    return classroom.suitable_sheet(design, is_own, default_rng(1))


def page(habit, tool="pencil", design=SQUARE, is_own=True):
    return filled_in(sheet_of(design, is_own), [habit], tool, default_rng(2))


def drawn_on(sheet, *lines, tool="biro"):
    image = sheet.image.copy()
    for line in lines:
        classroom.draw(image, np.array(line), TOOLS[tool], default_rng(3))
    return image


def verdicts(image, **options):
    return [
        maze.attempt.status if maze.attempt else None if maze.status == "solved" else maze.status
        for maze in check(image, **options)
    ]


def is_near(xy, cell, printed):
    return (
        np.linalg.norm(xy - printed.origin - printed.pitch * printed.puzzle.layout.centres[cell])
        < 0.6 * printed.pitch
    )


@pytest.mark.parametrize("design", [SQUARE, ROUND], ids=["square", "round"])
@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_gets_its_verdict(habit, design):
    tool = "pencil" if "rubs" in habit else list(TOOLS)[(len(habit) + design.rows) % len(TOOLS)]
    assert verdicts(page(habit, tool, design)) == [HABITS[habit]]


@pytest.mark.parametrize("capture", CAPTURES)
@pytest.mark.parametrize(("habit", "design"), [("wobbly", ROUND), ("cheats", SQUARE), ("blank", SQUARE)])
def test_the_code_and_the_line_survive_any_capture(habit, design, capture):
    [maze] = check(CAPTURES[capture](page(habit, "black felt", design), default_rng(4)))
    assert maze.workings is None, "the code was not used"
    assert (maze.attempt and maze.attempt.status) == HABITS[habit]


@pytest.mark.parametrize("capture", [photocopied, photographed])
def test_twelve_mazes_on_a_page_get_a_verdict_each(capture):
    sheet, rng = classroom.own_sheet(Design(8, 8), 999_990, 12), default_rng(5)
    habits = ["neat", "half way", "straight across", "blank"] * 3
    assert verdicts(capture(filled_in(sheet, habits, "biro", rng), rng)) == [HABITS[each] for each in habits]


@pytest.mark.parametrize(
    ("habit", "tool", "design"),
    [
        ("out and back", "biro", SQUARE),
        ("neat", "biro", ROUND),
        ("changes pens", "blue felt", SQUARE),
        ("cheats", "black felt", SQUARE),
        ("scribbles", "red crayon", SQUARE),
        ("straight across", "pencil", SQUARE),
        ("blank", "biro", ROUND),
    ],
)
def test_another_sheet_is_marked_with_its_blank_and_without(habit, tool, design):
    image = page(habit, tool, design, is_own=False)
    assert verdicts(image) == [HABITS[habit]]
    assert verdicts(photographed(image, default_rng(6)), blank=sheet_of(design, False).image) == [
        HABITS[habit]
    ]


@pytest.mark.parametrize("grey", [0, 60])
@pytest.mark.parametrize("cheats", [False, True])
def test_a_ruled_line_as_dark_as_the_walls_is_followed(cheats, grey):
    [printed], image = sheet_of(is_own=False).mazes, sheet_of(is_own=False).image.copy()
    line = printed.line(printed.short_cut() if cheats else printed.route)
    cv2.polylines(image, [np.int32(line)], False, (grey,) * 3, 12, cv2.LINE_AA)
    assert verdicts(image) == ["crosses_wall" if cheats else "finished"]


def test_a_black_line_that_passes_for_a_wall_is_never_no_line():
    assert verdicts(page("half way", "black felt", ROUND, is_own=False)) in (
        ["unfinished"],
        ["unclear"],
        ["no_ends"],
        ["unreadable"],
    )


@pytest.mark.parametrize("capture", [scanned, photographed])
def test_black_scribbles_do_not_hide_a_coded_maze(capture):
    sheet, rng = classroom.own_sheet(Design(15, 15), 3), default_rng(7)
    assert verdicts(capture(filled_in(sheet, ["scribbles"], "black felt", rng), rng)) == ["crosses_wall"]


def test_another_mazes_blank_is_refused():
    with pytest.raises(InputError, match="does not match"):
        check(page("neat", is_own=False), blank=classroom.other_sheet(SQUARE, 5).image)


def test_a_sheet_with_its_code_torn_off_is_marked_like_any_other():
    image = page("cheats")
    image[:320, 1250:] = 255
    assert verdicts(image) == ["crosses_wall"]


def test_the_page_wins_over_its_code():
    sheet = sheet_of()
    [printed], image = sheet.mazes, classroom.own_sheet(SQUARE, 77).image
    image[320:] = drawn_on(sheet, printed.line(printed.route))[320:]
    assert verdicts(image) == ["finished"]


@pytest.mark.parametrize("is_added", [False, True], ids=["whited out", "added"])
def test_one_changed_wall_is_the_pages(is_added):
    [printed], image = sheet_of().mazes, sheet_of().image.copy()
    cut = printed.short_cut()
    steps = map(frozenset, pairwise(cut))
    step = (
        frozenset(printed.route[5:7])
        if is_added
        else next(s for s in steps if s not in printed.puzzle.passages)
    )
    [(a, b)] = (
        printed.origin + printed.pitch * each.line
        for each in printed.puzzle.layout.borders
        if each.cells == step
    )
    inset = 0 if is_added else 0.17 * (b - a)
    cv2.line(
        image, np.int32(a + inset), np.int32(b - inset), (255 * (not is_added),) * 3, 20 if is_added else 26
    )
    [maze] = check(image)
    assert len(maze.cells) == (0 if is_added else len(cut))


def test_a_line_that_touches_a_wall_from_both_sides_does_not_cross_it():
    [printed] = sheet_of().mazes
    cut, line = printed.short_cut(), printed.line(printed.route)
    first = next(n for n, cell in enumerate(cut) if cell != printed.route[n]) - 1
    near, far = (2 + 2 * printed.route.index(cell) for cell in cut[first : first + 2])
    wall = (line[near] + line[far]) / 2
    line[[near, far]] = wall + 0.1 * (line[[near, far]] - wall)
    assert verdicts(drawn_on(sheet_of(), line, tool="red crayon")) == ["finished"]


@pytest.mark.parametrize("habit", ["neat", "half way", "blank"])
def test_a_fold_is_no_line(habit):
    image = page(habit)
    image[1000:1004] = image[1000:1004] * 0.75
    image[:, 690:693] = image[:, 690:693] * 0.75
    assert verdicts(scanned(image, default_rng(1))) == [HABITS[habit]]


@pytest.mark.parametrize("habit", ["neat", "blank"])
def test_squared_paper_is_no_line(habit):
    image = page(habit, "biro", is_own=False)
    for lines in (image, image.swapaxes(0, 1)):
        lines[np.arange(len(lines)) % 40 < 2] = np.minimum(
            lines[np.arange(len(lines)) % 40 < 2], (235, 205, 185)
        )
    assert verdicts(image) == [HABITS[habit]]


@pytest.mark.parametrize("habit", ["half way", "blank"])
def test_faint_lines_between_all_cells_are_no_line(habit):
    [printed], image = sheet_of(is_own=False).mazes, page(habit, "biro", is_own=False)
    borders = [np.int32(printed.origin + printed.pitch * each.line) for each in printed.puzzle.layout.borders]
    grid = cv2.polylines(np.full_like(image, 255), borders, False, (190, 190, 190), 2)
    assert verdicts(np.minimum(image, grid)) == [HABITS[habit]]


def test_a_line_that_cuts_the_corner_at_the_door_is_finished():
    sheet = sheet_of()
    line = sheet.mazes[0].line(sheet.mazes[0].route)
    before, centre, door = line[-4:-1]
    sideways = before - centre
    assert sideways @ (door - centre) == pytest.approx(0), "the route must turn in the last cell"
    cut = [before + 0.7 * (door - centre), door + 0.7 * sideways, line[-1]]
    assert verdicts(drawn_on(sheet, [*line[:-4], *cut])) == ["finished"]


def test_a_line_with_a_long_gap_is_unclear():
    [printed] = sheet_of().mazes
    line = printed.line(printed.route)
    assert verdicts(drawn_on(sheet_of(), line[:10], line[18:])) == ["unclear"]


def test_an_upside_down_sheet_has_the_record_that_solve_gives():
    image = np.rot90(page("blank", design=Design(7, 8)), 2).copy()
    [marked], [solved] = check(image), solve(image)
    assert np.array_equal(marked.edges, solved.edges)
    assert (marked.grid, marked.cells, marked.moves) == (solved.grid, solved.cells, solved.moves)
    assert np.abs(marked.route[1:-1] - solved.route[1:-1]).max() < 10


@pytest.mark.parametrize("find", [check, solve])
def test_a_hint_leads_from_a_dead_end_back_to_the_fork(find):
    [printed] = sheet_of().mazes
    place, way = printed.dead_ends()[0]
    [maze] = find(drawn_on(sheet_of(), printed.line(printed.route[:place] + way, leaves=False)))
    assert is_near(maze.hints()[0][0], way[-1], printed)
    assert is_near(maze.hints()[0][-1], printed.route[place + 1], printed)


def test_a_line_stops_where_it_went_last_and_not_in_a_dead_end_that_it_left():
    [printed] = sheet_of().mazes
    place, way = printed.dead_ends()[0]
    walk = printed.route[:place] + way + way[-2::-1] + printed.route[place + 1 : place + 2]
    [maze] = check(drawn_on(sheet_of(), printed.line(walk, leaves=False)))
    assert is_near(np.array(maze.attempt.at), walk[-1], printed)
    assert is_near(maze.hints()[0][0], walk[-1], printed)


def test_a_line_from_the_goal_is_led_to_the_start():
    [printed] = sheet_of().mazes
    [maze] = check(drawn_on(sheet_of(), printed.line(printed.route)[-11:]))
    assert maze.attempt.status == "unfinished"
    assert np.array_equal(maze.hints()[-1][-1].round(), maze.route[0].round())


@pytest.mark.parametrize("find", [check, solve])
def test_a_finished_line_gets_no_hint(find):
    [maze] = find(page("neat", "biro"))
    assert maze.hints() == [] and maze.record(hint=1)["hint"] == []
