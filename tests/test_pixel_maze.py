import cv2
import numpy as np
import pytest

from livemaze import solve, solve_matrix
from livemaze.exact.pixel_maze import read_pixel_maze
from tests.files.samples import block_walls, drawing

BLACK, WHITE, GREEN, RED, BLUE = (0, 0, 0), (255, 255, 255), (0, 200, 0), (0, 0, 255), (160, 40, 0)


def picture(walls, side=1, margin=0, wall=BLACK, floor=WHITE, ground=None, marks=()):
    image = np.where(walls[..., None], wall, floor).astype(np.uint8)
    for cell, colour in marks:
        image[cell] = colour
    image = image.repeat(side, 0).repeat(side, 1)
    return cv2.copyMakeBorder(image, *[margin] * 4, cv2.BORDER_CONSTANT, value=ground or floor)


def ends(maze):
    return maze.cells[0], maze.cells[-1]


@pytest.mark.parametrize("doors", [True, False])
@pytest.mark.parametrize(("wall", "floor"), [(BLACK, WHITE), (WHITE, BLACK), (BLUE, (200, 240, 250))])
@pytest.mark.parametrize(("side", "margin"), [(1, 0), (1, 1), (1, 6), (3, 0), (3, 1), (8, 8), (8, 21)])
def test_every_block_is_a_cell_as_in_the_matrix(side, margin, wall, floor, doors):
    walls = block_walls(side + margin, 10, 13, doors)
    expected = solve_matrix(walls, start=(1, 1 - doors), goal=(25, 19 + doors))
    maze = read_pixel_maze(picture(walls, side, margin, wall, floor))
    assert (maze.grid, maze.cells) == ((21, 27), expected.cells)
    expected.edges[0, 1] += 1000 * doors  # a picture's openings lead outside
    expected.edges[-1, -2] += 100 * doors
    assert (maze.edges == expected.edges).all() and maze.corridor_width == side
    assert (maze.route == expected.route * side + margin + (side - 1) / 2).all()
    assert maze.outline[0].tolist() == [margin - 0.5] * 2


@pytest.mark.parametrize("seed", range(30))
def test_a_small_closed_maze_is_not_read_inside_out(seed):
    maze = read_pixel_maze(picture(block_walls(seed, 4, 4, doors=False)))
    assert (maze.grid, ends(maze)) == ((9, 9), ((1, 1), (7, 7)))


def test_a_grey_picture_and_a_margin_of_a_third_colour_will_do():
    image = picture(block_walls(0, 8, 8), 2, 5, ground=(128, 128, 128))[..., 0]
    assert ends(read_pixel_maze(image)) == ((0, 1), (16, 15))


def test_two_marks_win_over_the_openings_and_green_is_the_start():
    marks = [((3, 5), RED), ((13, 11), GREEN)]
    assert ends(read_pixel_maze(picture(block_walls(0, 8, 8), marks=marks))) == ((13, 11), (3, 5))


def test_marks_may_lie_in_the_outer_wall():
    marks = [((0, 5), RED), ((9, 16), BLUE)]
    assert ends(read_pixel_maze(picture(block_walls(0, 8, 8, doors=False), marks=marks))) == ((9, 16), (0, 5))


def test_one_opening_and_one_mark_are_the_ends():
    walls = block_walls(0, 8, 8)
    walls[-1] = True
    assert read_pixel_maze(picture(walls)) is None
    assert ends(read_pixel_maze(picture(walls, marks=[((9, 9), RED)]))) == ((0, 1), (9, 9))


def test_given_ends_win_and_snap_to_a_corridor():
    image = picture(block_walls(0, 8, 8), 4, 10)
    assert ends(read_pixel_maze(image, (71, 15), (8, 71))) == ((1, 15), (15, 1))
    assert ends(read_pixel_maze(image, start=(63, 63))) == ((13, 13), (0, 1))


def test_a_matrix_drawn_as_it_is_runs_from_corner_to_corner():
    walls = block_walls(0, 12, 12)
    assert read_pixel_maze(picture(walls[1:-1, 1:-1])).cells == solve_matrix(walls[1:-1, 1:-1]).cells
    walls[0, 0] = walls[-1, -1] = False
    assert read_pixel_maze(picture(walls)).cells == solve_matrix(walls).cells


def test_a_field_of_obstacles_is_crossed_from_mark_to_mark():
    walls = np.random.default_rng(4).random((12, 12)) < 0.3
    walls[0, 0] = walls[-1, -1] = False
    marks, expected = [((0, 0), GREEN), ((11, 11), RED)], solve_matrix(walls)
    assert read_pixel_maze(picture(walls, 20, marks=marks)).cells == expected.cells != []
    assert read_pixel_maze(picture(walls, 20)) is None
    assert (
        read_pixel_maze(picture(walls, 20, margin=20, marks=marks)) is None
    )  # it would go round the outside
    assert read_pixel_maze(picture(~walls, 20, marks=marks)) is None


def test_the_edge_of_a_picture_with_no_outer_wall_is_closed():
    walls = block_walls(0, 12, 12)[1:-1, 1:-1]
    assert (read_pixel_maze(picture(walls)).edges == solve_matrix(walls).edges).all()


def test_a_block_maze_has_the_same_codes_when_it_is_blurred():
    image = picture(block_walls(0, 8, 8), 16, 40)
    [blurred] = solve(cv2.GaussianBlur(image, (0, 0), 1))
    assert (blurred.edges[0, 1], blurred.edges[-1, -2]) == (1100, 1100)
    assert (blurred.edges == read_pixel_maze(image).edges).all()


def test_one_corridor_that_winds_to_and_fro_is_a_maze():
    walls = np.zeros((41, 41), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    assert read_pixel_maze(picture(walls)).cells == solve_matrix(walls).cells
    assert len(read_pixel_maze(picture(np.pad(walls, 1, constant_values=True))).cells) == (~walls).sum()


@pytest.mark.parametrize("margin", [0, 3])
def test_a_blocked_maze_has_no_route_round_the_outside(margin):
    walls = block_walls(0, 8, 8)
    cells = read_pixel_maze(picture(walls)).cells
    walls[cells[len(cells) // 4 * 2]] = True
    assert read_pixel_maze(picture(walls, margin=margin)).status == "no_route"


def test_the_search_is_the_one_asked_for():
    walls = block_walls(0, 8, 8)
    walls[1:-1, 1] = walls[1:-1, 3] = walls[1, 1:-1] = walls[-2, 1:-1] = False
    expected = solve_matrix(walls, start=(1, 0), goal=(15, 16), search="backtrack")
    assert read_pixel_maze(picture(walls), search="backtrack").cells == expected.cells


def framed(walls):
    walls = np.pad(walls, 1, constant_values=True)
    walls[1, 1] = walls[-2, -2] = False
    return walls


def thin_walls(corridor):
    walls = block_walls(0, 8, 8)
    widths = np.where(np.arange(17) % 2, corridor, 1)
    return walls.repeat(widths, 0).repeat(widths, 1)


def data_matrix(seed):
    walls = np.random.default_rng(seed).random((18, 18)) < 0.5
    walls[0], walls[:, -1] = np.arange(18) % 2 == 0, np.arange(18) % 2 == 1
    walls[:, 0] = walls[-1] = True
    return walls


def crossword(seed):
    walls = np.random.default_rng(seed).random((15, 15)) < 0.04
    walls[1::2, 1::2] = True
    return walls | walls[::-1, ::-1]


NOT_PIXEL_MAZES = {
    "qr code": lambda: cv2.QRCodeEncoder.create().encode("a maze, but not this one") == 0,
    "data matrix": lambda: data_matrix(0),
    "chessboard": lambda: np.indices((8, 8)).sum(0) % 2 == 0,
    "odd chessboard": lambda: np.indices((9, 9)).sum(0) % 2 == 1,
    "framed chessboard": lambda: framed(np.indices((8, 8)).sum(0) % 2 == 1),
    "crossword": lambda: crossword(1),
    "framed crossword": lambda: framed(crossword(1)),
    "marker": lambda: framed(np.random.default_rng(1).random((6, 6)) < 0.5),
    "table": lambda: (np.indices((21, 21)) % 2 == 0).any(0),
    "thin walls": lambda: thin_walls(2),
    "hairlines": lambda: thin_walls(12),
    "stripes": lambda: np.indices((21, 21))[0] % 2 == 1,
    "blank": lambda: np.zeros((20, 20), bool),
    "one pixel": lambda: np.zeros((1, 1), bool),
}


@pytest.mark.parametrize("name", NOT_PIXEL_MAZES)
@pytest.mark.parametrize(("side", "margin"), [(1, 0), (5, 0), (5, 20)])
def test_other_patterns_are_left_to_the_general_reader(name, side, margin):
    assert read_pixel_maze(picture(NOT_PIXEL_MAZES[name](), side, margin)) is None


def test_a_drawing_with_soft_edges_is_left_too():
    assert read_pixel_maze(np.asarray(drawing())) is None


def test_no_marker_for_robots_passes_for_a_maze():
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_6X6_250)
    images = (
        np.pad(markers.generateImageMarker(number, 32), 8, constant_values=255) for number in range(250)
    )
    assert not [number for number, image in enumerate(images) if read_pixel_maze(image)]


@pytest.mark.parametrize("side", [1, 20])
@pytest.mark.parametrize("room", [3, 5, 9])
def test_rooms_with_doors_of_one_block_are_read_as_the_matrix_is(room, side):
    lattice, pitch = block_walls(3, 4, 4), room + 1
    walls = (np.indices((4 * pitch + 1,) * 2) % pitch == 0).any(axis=0)
    walls[:: pitch // 2, :: pitch // 2] = lattice
    expected = solve_matrix(walls, start=(pitch // 2, 0), goal=(7 * pitch // 2, 4 * pitch))
    [maze] = solve(picture(walls, side))
    assert maze.cells == expected.cells != []


def test_a_given_end_far_out_in_the_margin_is_not_snapped():
    assert read_pixel_maze(picture(block_walls(0, 8, 8), 4, 60), start=(5, 5)) is None


def test_given_ends_do_not_make_paths_of_a_drawings_lines():
    image = picture(thin_walls(12), margin=1)
    assert read_pixel_maze(image, (1, 1), (105, 105)) is None
