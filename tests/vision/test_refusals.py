"""What cannot be read gets no route, and a reason that says what to do."""

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import solve
from livemaze.errors import InputError
from simulation.camera import HD
from simulation.sheets import on_paper
from simulation.weaves import weave_sheet
from tests.vision.pages import Page, grid_maze, photo

SKIN = (110, 140, 200)


def page_of(cells=14, seed=1):
    return Page(grid_maze(seed, cells, cells), [(-1, 2), (cells, cells - 3)])


def middle_of_route(page):
    way = page.way((0, 2), (13, 11))
    return min(way, key=lambda cell: np.hypot(*np.subtract(cell, 6.5)))


def assert_refused(picture, advice):
    (maze,) = solve(picture)
    assert (maze.status, len(maze.route)) == ("unreadable", 0)
    assert advice in maze.reason


@pytest.mark.parametrize("shift", [(0, 0.33), (0.6, 0)])
def test_a_cropped_maze(shift):
    assert_refused(page_of().photo(shift=shift).shoot(), "out of view")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_finger_on_the_route(seed):
    page = page_of(seed=seed)
    assert_refused(page.line([middle_of_route(page), (17, 9)], SKIN, 1.6).photo().shoot(), "covers")


@pytest.mark.parametrize("seed", [1, 5])
def test_a_black_pen_on_the_route_is_no_wall(seed):
    page = page_of(seed=seed)
    assert_refused(page.line([middle_of_route(page), (17, 9)], (30, 30, 30), 0.6).photo().shoot(), "covers")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_white_scrap_on_the_route_is_no_room(seed):
    page = page_of(seed=seed)
    middle = np.array(middle_of_route(page))
    assert_refused(page.patch(middle - 1.6, middle + 1.6, (255, 255, 255)).photo().shoot(), "covers")


@pytest.mark.parametrize("seed", [1, 2])
def test_glare_on_the_route(seed):
    page = page_of(seed=seed)
    still = page.photo()
    x, y = still.view.to_frame([page.xy(middle_of_route(page))])[0]
    rows, columns = np.indices(still.room.glare.shape[:2])
    still.room.glare[..., 0] = 2 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 40**2)
    assert_refused(still.shoot(), "Glare")


def test_a_maze_too_small_to_read_is_never_misread():
    page, reasons = Page(grid_maze(1, 30, 30, 0.12), [(-1, 2), (30, 27)]), []
    for fill in (0.4, 0.34, 0.3, 0.26, 0.22, 0.18):
        for maze in solve(page.photo(fill=fill).shoot()):
            assert maze.status == "unreadable" or maze.cells == page.way((0, 2), (29, 27))
            reasons.append(maze.reason)
    assert any("Move closer" in reason for reason in filter(None, reasons))


def test_a_faint_wall_that_decides_the_route():
    page = page_of()
    way = page.way((0, 2), (13, 11))
    here, there = np.array(way[len(way) // 2 :][:2])
    middle, half = (here + there) / 2, np.abs(there - here)[::-1] * 0.43 + np.abs(there - here) * 0.07
    assert_refused(page.patch(middle - half, middle + half, (153, 153, 153)).image, "faint or blurred")


def weave_photo(seed, side):
    rng = default_rng(seed)
    return photo(on_paper(weave_sheet(rng, side), rng), HD)


@pytest.mark.parametrize(("seed", "side"), [(1, 5), (3, 5), (5, 5), (1, 7), (5, 7), (2, 9), (3, 12)])
def test_over_and_under_crossings_get_no_wrong_route(seed, side):
    still = weave_photo(seed, side)
    assert still.verdict(solve(still.shoot())) != "wrong"


@pytest.mark.parametrize(("seed", "side"), [(2, 7), (2, 9)])
def test_a_route_goes_straight_on_under_a_crossing(seed, side):
    still = weave_photo(seed, side)
    (maze,) = solve(still.shoot())
    assert still.verdict([maze]) == "right"
    assert len(maze.bridges)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (None, "not NoneType"),
        ([[0, 1]], "not list"),
        (np.zeros((8, 8)), "not float64"),
        (np.zeros((8, 8, 3), np.uint16), "not uint16"),
        (np.zeros(8, np.uint8), r"shaped \(8,\)"),
        (np.zeros((0, 8, 3), np.uint8), r"shaped \(0, 8, 3\)"),
        (np.zeros((8, 8, 2), np.uint8), r"shaped \(8, 8, 2\)"),
        (np.zeros((2, 8, 8, 3), np.uint8), r"shaped \(2, 8, 8, 3\)"),
    ],
)
def test_what_is_no_picture_is_refused(image, cause):
    with pytest.raises(InputError, match=cause):
        solve(image)


@pytest.mark.parametrize("shape", [(1, 1), (1, 900, 3), (900, 2), (30, 3000, 3), (25, 25), (480, 640, 3)])
def test_blank_and_noisy_pictures_of_any_shape_hold_no_maze(shape):
    blanks = [np.full(shape, level, np.uint8) for level in (0, 128, 255)]
    for image in [*blanks, default_rng(1).integers(0, 256, shape, np.uint8)]:
        assert solve(image) == []


def test_grey_padded_and_read_only_arrays_give_the_same_route():
    page = page_of()
    image = page.photo().shoot()
    grey, image.flags.writeable = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), False
    for same in (
        image,
        grey,
        grey[..., None],
        cv2.cvtColor(image, cv2.COLOR_BGR2BGRA),
        np.asfortranarray(image),
    ):
        assert [maze.cells for maze in solve(same)] == [page.way((0, 2), (13, 11))]


@pytest.mark.parametrize("grain_px", [0.8, 1.5])
def test_grain_is_no_maze(grain_px):
    noise = cv2.GaussianBlur(default_rng(1).normal(size=(480, 640)), (0, 0), grain_px)
    assert solve((128 + 50 * noise / noise.std()).clip(0, 255).astype(np.uint8)) == []
