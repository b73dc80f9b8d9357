import cv2
import numpy as np
import pytest

from benchmarks.pixels import block_maze
from livemaze import solve, solve_matrix
from livemaze.exact.ruled_maze import read_ruled_maze
from tests.files.samples import block_walls

MARGIN = 20


def ruled(walls, pitch=10, thickness=2, margin=MARGIN):
    """A block maze with its walls made thin."""
    widths = [np.where(np.arange(side) % 2, pitch - thickness, thickness) for side in walls.shape]
    image = np.where(walls.repeat(widths[0], 0).repeat(widths[1], 1), 0, 255).astype(np.uint8)
    return cv2.cvtColor(np.pad(image, margin, constant_values=255), cv2.COLOR_GRAY2BGR)


def centre(row, column):
    return MARGIN + 10 * column + 5, MARGIN + 10 * row + 5


def true_cells(walls, first=(0, 0), last=None):
    last = last or (walls.shape[0] // 2 - 1, walls.shape[1] // 2 - 1)
    start, goal = ((2 * column + 1, 2 * row + 1) for row, column in (first, last))
    return [(row // 2, column // 2) for row, column in solve_matrix(walls, start=start, goal=goal).cells[::2]]


def test_600_by_600_cells():
    walls = block_maze(np.random.default_rng(0), 600) > 0
    walls[0, 1] = walls[-1, -2] = False
    maze = read_ruled_maze(ruled(walls, 5, 1)[..., 0].copy())
    assert (maze.grid, maze.cells) == ((600, 600), true_cells(walls))


def in_jpeg(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1], cv2.IMREAD_COLOR)


def with_round_ends(walls):
    image = np.full_like(ruled(walls), 255)
    for block in np.argwhere(walls & (np.indices(walls.shape).sum(0) % 2 == 1))[:, ::-1]:
        cv2.line(image, block // 2 * 10 + MARGIN, (block + 1) // 2 * 10 + MARGIN, (0, 0, 0), 2)
    return image


STYLES = {
    "hairlines": lambda walls: ruled(walls, 4, 1),
    "no margin": lambda walls: ruled(walls, margin=0),
    "thick": lambda walls: ruled(walls, 12, 4),
    "white on black": lambda walls: 255 - ruled(walls),
    "round ends": with_round_ends,
    "scaled": lambda walls: cv2.resize(ruled(walls), None, fx=0.87, fy=0.87, interpolation=cv2.INTER_AREA),
    "jpeg": lambda walls: in_jpeg(ruled(walls, 16)),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("rows", "columns"), [(8, 1000), (300, 8), (105, 120)])
def test_every_cell_is_read(rows, columns, style):
    walls = block_walls(0, rows, columns)
    maze = read_ruled_maze(STYLES[style](walls))
    assert (maze.grid, maze.cells) == ((rows, columns), true_cells(walls))


def test_the_route_and_the_codes_are_those_of_cells():
    maze = read_ruled_maze(ruled(walls := block_walls(0, 8, 120)))
    assert maze.route.tolist() == [list(np.add(centre(*cell), 0.5)) for cell in maze.cells]
    assert (maze.edges[1:-1] == solve_matrix(walls).edges[3:-3:2, 1::2]).all()
    assert maze.outline[0].tolist() == [MARGIN + 0.5] * 2 and maze.corridor_width == 8


def test_the_ends_are_the_given_ones_then_dots_then_corners():
    image = ruled(walls := block_walls(0, 8, 120, doors=False))
    assert read_ruled_maze(image).cells == true_cells(walls)
    cv2.circle(image, centre(5, 100), 2, (0, 180, 0), -1)
    cv2.circle(image, centre(2, 7), 2, (0, 0, 0), -1)
    assert read_ruled_maze(image).cells == true_cells(walls, (5, 100), (2, 7))
    assert read_ruled_maze(image, centre(7, 3), centre(0, 60)).cells == true_cells(walls, (7, 3), (0, 60))


def test_a_blocked_maze_has_no_route():
    walls = block_walls(0, 8, 120)
    walls[:, 100] = True
    assert read_ruled_maze(ruled(walls)).status == "no_route"


def test_what_is_in_doubt_is_left_to_the_general_reader():
    image = ruled(block_walls(0, 8, 120))
    stroked = cv2.line(image.copy(), centre(1, 1), centre(6, 40), (60, 60, 60))
    squared = ruled((np.indices((17, 241)) % 2 == 0).any(0))
    for each in (stroked, squared, ruled(block_walls(0, 30, 100))):
        assert read_ruled_maze(each) is None
    assert read_ruled_maze(ruled(block_walls(0, 8, 120), margin=80), start=(2, 2)) is None


def test_solve_reads_it_with_waypoints_in_cell_centres():
    [maze] = solve(ruled(walls := block_walls(0, 8, 1000)))
    assert maze.cells == true_cells(walls) and maze.waypoints[[0, -1]].tolist() == [[0.5, 0.5], [999.5, 7.5]]
