"""Mazes of any shape and ink, among whatever else is on the sheet."""

from itertools import islice

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import solve
from simulation.camera import HD, VGA, Room
from simulation.decoys import DECOYS, decoy
from simulation.drawing import Look, shaped_sheet
from simulation.judge import verdict
from simulation.sheets import BLACK, CRAYONS, GREEN, RED, on_paper
from simulation.stills import INKS, SHAPES, drawn_stills, marked_stills, small_still
from simulation.wide_angle import wide_stills
from tests.vision.pages import BLUE, Page, grid_maze, photo

DOORS, ENDS = [(-1, 2), (11, 8)], ((0, 2), (10, 8))
RESAVED = {  # how the picture is changed, and how a point of it gets back to the original
    "turned": (np.rot90, lambda x, y: (HD[0] - 1 - y, x)),
    "upside down": (lambda image: image[::-1, ::-1], lambda x, y: (HD[0] - 1 - x, HD[1] - 1 - y)),
    "mirrored": (np.fliplr, lambda x, y: (HD[0] - 1 - x, y)),
    "halved": (cv2.pyrDown, lambda x, y: (2 * x, 2 * y)),
    "recompressed": (
        lambda image: cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 25])[1], 1),
        lambda x, y: (x, y),
    ),
}


def shaped_photo(shape, look, seed=1, across=10):
    return photo(shaped_sheet(default_rng(seed), shape, across, look), HD, fill=0.75)


def verdict_as_jpeg(still):
    encoded = cv2.imencode(".jpg", still.shoot(), [cv2.IMWRITE_JPEG_QUALITY, 82])[1]
    return still.verdict(solve(cv2.imdecode(encoded, cv2.IMREAD_COLOR)))


def assert_reads(page, start, goal):
    for picture in page.pictures():
        found = [(maze.grid, maze.cells) for maze in solve(picture)]
        assert found == [((page.maze.rows, page.maze.cols), page.way(start, goal))]


@pytest.mark.parametrize("ends", ["openings", "words"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_maze_with_no_square_lattice_has_a_route_and_no_grid(shape, ends):
    still = shaped_photo(shape, Look(ends=ends))
    (maze,) = solve(still.shoot())
    assert still.verdict([maze]) == "right"
    assert (maze.grid, maze.cells, maze.edges) == (None, None, None)


@pytest.mark.parametrize(
    ("shape", "tool", "paper", "ends"),
    [
        ("square", "pen", "plain", "letters"),
        ("square", "pen", "squared", "arrows"),
        ("square", "pencil", "lined", "openings"),
        ("square", "pencil", "plain", "dots"),
        ("round", "pen", "lined", "openings"),
    ],
)
def test_hand_drawn_mazes(shape, tool, paper, ends):
    still = shaped_photo(shape, Look(ends, 0.07, tool, paper), across=9)
    assert still.verdict(solve(still.shoot())) == "right"


MISLEADING = {  # the suite, its seed, and which of its scenes
    "a wall off its line": (drawn_stills, 31, 48),
    "a wall through the middle of a cell": (drawn_stills, 33, 23),
    "a word just outside a door": (drawn_stills, 94, 11),
    "a hairline that is pale in places": (wide_stills, 31, 25),
    "doors squeezed by the lens": (wide_stills, 32, 28),
    "the page's margin beside a closed maze": (marked_stills, 32, 8),
}


@pytest.mark.parametrize("scene", MISLEADING)
def test_a_misleading_scene_gets_no_wrong_route(scene):
    suite, seed, index = MISLEADING[scene]
    still = next(islice(suite(seed, index + 1), index, None))
    assert verdict_as_jpeg(still) != "wrong"


@pytest.mark.parametrize(
    ("seed", "index"),
    [(2, 42), (3, 80), (1, 92), (16, 131)],
    ids=["a loose arc", "a short spur by the door", "a short hook by the door", "a lattice bent over a wall"],
)
def test_a_small_freehand_maze_is_read_with_all_of_its_walls(seed, index):
    assert verdict_as_jpeg(small_still(seed, index)) == "right"


@pytest.mark.parametrize(
    ("seed", "index"),
    [(1, 123), (2, 123), (5, 9)],
    ids=["a pen gap as wide as a neck", "a half that ends at pen gaps", "a door into the rest of the maze"],
)
def test_a_maze_that_pen_gaps_break_apart_gets_no_wrong_route(seed, index):
    assert verdict_as_jpeg(small_still(seed, index)) != "wrong"


def test_a_curved_ornament_is_no_outer_wall():
    sheet = shaped_sheet(default_rng(1), "round", 10)
    left, top, right, bottom = sheet.box
    middle, radius = [(left + right) // 2, (top + bottom) // 2], (right - left) // 2 + 60
    cv2.ellipse(sheet.image, middle, (radius, radius), 0, 290, 350, BLACK, 14, cv2.LINE_AA)
    still = photo(sheet, HD)
    assert still.verdict(solve(still.shoot())) == "right"


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("shape", "tool"), [("square", "pen"), ("round", "pencil"), ("hexagonal", "printer")]
)
def test_a_blocked_maze_gets_no_route_round_its_outside(shape, tool, seed):
    still = shaped_photo(shape, Look(wall=0.08, tool=tool, blocked=True), seed, across=9)
    assert [maze.status for maze in solve(still.shoot())] in (["no_route"], ["unreadable"])


@pytest.mark.parametrize(("ink", "ground"), INKS)
@pytest.mark.parametrize("shape", ["square", "round"])
def test_any_ink(shape, ink, ground):
    still = photo(shaped_sheet(default_rng(1), shape, 10, Look(wall=0.18, ink=ink, ground=ground)))
    assert still.verdict(solve(still.shoot())) == "right"


@pytest.mark.parametrize("colour", CRAYONS)
def test_a_childs_line_is_no_wall(colour):
    page = Page(doors=DOORS)
    line = np.array(page.way(ENDS[0], (7, 4)))
    assert_reads(page.line(line + default_rng(1).uniform(-0.12, 0.12, line.shape), colour, 0.08), *ENDS)


@pytest.mark.parametrize("width", [0.08, 0.14])
@pytest.mark.parametrize("colour", CRAYONS[2:], ids=["blue", "red"])
def test_the_corners_of_a_crayon_line_do_not_win_over_the_openings(colour, width):
    page = Page(grid_maze(2), DOORS)
    line = np.array(page.way(*ENDS)[:20])
    assert_reads(page.line(line + default_rng(2).uniform(-0.14, 0.14, line.shape), colour, width), *ENDS)


@pytest.mark.parametrize("width", [0.08, 0.2])
@pytest.mark.parametrize("colour", [(80, 80, 80), BLUE], ids=["grey", "blue"])
def test_a_line_through_half_of_the_cells_does_not_halve_the_pitch(colour, width):
    page = Page(grid_maze(2))
    line = np.array(page.way((0, 0), (10, 10)))
    page.line(line + default_rng(2).uniform(-0.12, 0.12, line.shape), colour, width)
    assert_reads(page, (0, 0), (10, 10))


@pytest.mark.parametrize("row", [-0.9, -1.1])
def test_a_title_line_is_not_the_outer_wall(row):
    assert_reads(Page(doors=DOORS).write("Can you find the way through the maze?", (row, -0.5)), *ENDS)


def test_a_rule_close_above_the_maze_is_not_its_outer_wall():
    page = Page(doors=DOORS).write("Maze 7   Name:", (-1.3, -0.5))
    assert_reads(page.line([(-1.1, -0.5), (-1.1, 10.5)], BLACK, 0.07), *ENDS)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_wall_under_a_dot_is_not_opened(seed):
    page = Page(grid_maze(seed))
    start, goal = (2, 2), (8, 8)
    way = page.way(start, goal)
    # Of the walls beside the route, the dot overlaps the one whose loss would shorten it most.
    pairs = [(a, b) for i, a in enumerate(way) for b in way[i:] if np.abs(np.subtract(a, b)).sum() == 1]
    start, beyond = np.array(max(pairs, key=lambda pair: way.index(pair[1]) - way.index(pair[0])))
    page.dot(start + 0.25 * (beyond - start), GREEN, 0.42).dot(goal, RED)
    for picture in page.pictures():
        (maze,) = solve(picture)
        assert maze.status == "unreadable" or maze.cells == page.way(tuple(start.tolist()), goal)


@pytest.mark.parametrize("cells", [4, 8])
def test_a_card_on_a_black_mat(cells):
    last = cells - 1
    page = Page(grid_maze(1, cells, cells), ground=(15, 15, 15))
    assert_reads(page.dot((last, 1), GREEN).dot((0, last), RED), (last, 1), (0, last))


@pytest.mark.parametrize("gap", [1.0, 1.7])
def test_a_maze_in_a_printed_frame(gap):
    low, high = -0.5 - gap, 10.5 + gap
    frame = [(low, low), (low, high), (high, high), (high, low), (low, low)]
    assert_reads(Page(doors=DOORS).line(frame, BLACK, 0.12), *ENDS)


def test_several_mazes_come_in_reading_order():
    pages = [Page(grid_maze(seed, 8, 8)) for seed in range(4)]
    images = [np.roll(page.image, drop, axis=0) for page, drop in zip(pages, (40, -40, 0, -60), strict=True)]
    mazes = solve(np.vstack([np.hstack(images[:2]), np.hstack(images[2:])]))
    assert [maze.cells for maze in mazes] == [page.way((0, 0), (7, 7)) for page in pages]


@pytest.mark.parametrize("seed", [939, 4197, 6957])
def test_crossing_frames_in_a_room_are_no_maze(seed):
    assert solve(cv2.convertScaleAbs(Room(default_rng(seed), VGA, 0.3).backdrop, alpha=255)) == []


@pytest.mark.parametrize("kind", DECOYS)
def test_a_decoy_is_no_maze(kind):
    sheet = on_paper(decoy(default_rng(1), kind), default_rng(1))
    assert solve(cv2.pyrDown(sheet.image)) == []
    assert solve(photo(sheet).shoot()) == []


@pytest.mark.parametrize(
    ("shape", "look"),
    [("square", Look("dots")), ("round", Look("arrows")), ("square", Look("openings", 0.07, "pen", "lined"))],
    ids=["printed", "round", "hand-drawn"],
)
def test_turning_mirroring_halving_or_recompressing_never_changes_the_route(shape, look):
    still, verdicts = shaped_photo(shape, look, seed=4), {}
    image = still.shoot()
    for name, (change, back) in RESAVED.items():
        routes = [np.column_stack(back(*maze.route.T)) for maze in solve(change(image)) if len(maze.route)]
        verdicts[name] = verdict([still.view.to_sheet(route) for route in routes], still.sheet.routes)
    assert "wrong" not in verdicts.values()
    assert verdicts["turned"] == verdicts["upside down"] == verdicts["mirrored"] == "right"
