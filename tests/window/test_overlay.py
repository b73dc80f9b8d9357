import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from livemaze import InputError, Maze, draw
from livemaze.display import pen
from livemaze.display.overlay import FREE_ROUNDING, LATTICE_ROUNDING
from livemaze.display.route_animation import RouteAnimation
from livemaze.display.shapes import round_corners
from livemaze.maze import Attempt
from simulation.judge import resample
from tests.window.known import KnownMaze, coloured, middle_of


def changes(picture, maze, style="line", hint=None):
    return (draw(picture.copy(), [maze], style, hint=hint) != picture).any(axis=2)


def at(picture, points_xy):
    x, y = np.rint(points_xy).astype(int).T
    return picture[y, x]


def without_lattice(maze, seed=0):
    """As the corridor reader gives it: points a few pixels apart, and a little ragged."""
    route = resample(maze.route, 3)[0]
    route += np.random.default_rng(seed).uniform(-0.4, 0.4, route.shape)
    return replace(maze, route=route, grid=None, cells=None)


def away_from_the_marks(mask, maze):
    mask = mask.astype(np.uint8)
    for end in maze.route[[0, -1]].round().astype(int):
        cv2.circle(mask, end.tolist(), round(max(maze.corridor_width / 2, 5)) + 2, 0, cv2.FILLED)
    return mask > 0


@pytest.mark.parametrize("style", ["line", "cells"])
@pytest.mark.parametrize("lattice", [True, False])
@pytest.mark.parametrize("pitch", [7, 11, 16, 30, 90])
def test_the_route_is_drawn_all_along_and_on_no_wall(pitch, lattice, style):
    known = KnownMaze(pitch=pitch, seed=pitch)
    maze = known.maze if lattice else without_lattice(known.maze)
    drawn = draw(known.picture.copy(), [maze], style)
    strength = np.abs(drawn.astype(int) - known.picture).max(axis=2)

    assert not (away_from_the_marks(strength > 40, maze) & (known.picture.max(axis=2) < 100)).any()
    assert (
        at(cv2.dilate(strength.astype(np.uint8), np.ones((pitch // 4 + 2,) * 2)), maze.route[:-1]) > 40
    ).all()


@pytest.mark.parametrize("lattice", [True, False])
@pytest.mark.parametrize("pitch", [11, 16, 30, 90])
def test_the_line_has_no_holes(pitch, lattice):
    known = KnownMaze(pitch=pitch)
    maze = known.maze if lattice else without_lattice(known.maze)
    paper = np.full_like(known.picture, 255)
    pale = (draw(paper, [maze])[..., 2] > 128) & away_from_the_marks(np.ones(paper.shape[:2]), maze)
    middle = round_corners(
        pen.as_complex(maze.route), (LATTICE_ROUNDING if lattice else FREE_ROUNDING) * maze.corridor_width
    ).middle
    assert not at(pale, np.c_[middle.real, middle.imag]).any()


def test_the_line_keeps_off_the_walls_of_a_steeply_tilted_maze():
    known, squeeze = KnownMaze(pitch=60), np.array([1, 0.4])
    picture = cv2.resize(known.picture, None, fx=1, fy=0.4, interpolation=cv2.INTER_AREA)
    maze = replace(known.maze, route=(known.maze.route + 0.5) * squeeze - 0.5)
    assert not (away_from_the_marks(changes(picture, maze), maze) & (picture.max(axis=2) < 100)).any()


@pytest.mark.parametrize("corridor", [20, 50, 120])
def test_the_line_is_smooth_edged_and_about_a_third_of_a_corridor_wide(corridor):
    maze = Maze("solved", np.array([[50, 100.3], [550, 103.0]]), np.zeros((4, 2)), corridor_width=corridor)
    red = draw(np.full((200, 600, 3), 255, np.uint8), [maze])[:, 200:400, 2]
    assert ((255 - red) / (255 - pen.BLUE[2])).sum(axis=0).mean() == pytest.approx(0.3 * corridor, abs=1)
    assert len(np.unique(red)) > 10


def test_on_a_dense_maze_the_line_fills_most_of_the_corridor_and_the_marks_outgrow_it():
    outline = 1000.0 * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    maze = Maze("solved", np.array([[50, 100.3], [550, 103.0]]), outline, corridor_width=8)
    drawn = draw(np.full((200, 600, 3), 255, np.uint8), [maze])
    assert 4 < ((255 - drawn[:, 200:400, 2]) / (255 - pen.BLUE[2])).sum(axis=0).mean() < 6
    assert coloured(drawn, pen.GREEN).any(axis=1).sum() > 2 * maze.corridor_width


def test_a_tremor_of_a_tenth_of_a_pixel_moves_the_line_no_further():
    route, rng = pen.as_complex(KnownMaze().maze.route), np.random.default_rng(0)
    shaken = route + 0.1 * np.exp(2j * np.pi * rng.random(len(route)))
    assert np.abs(round_corners(shaken, 25).middle - round_corners(route, 25).middle).max() < 0.15


def test_the_start_is_green_the_goal_is_red_and_the_maze_is_left_alone():
    known = KnownMaze()
    route = known.maze.route.copy()
    assert draw(known.picture, [known.maze]) is known.picture
    assert middle_of(coloured(known.picture, pen.GREEN)) == pytest.approx(route[0], abs=0.7)
    assert middle_of(coloured(known.picture, pen.RED)) == pytest.approx(route[-1], abs=0.7)
    assert (known.maze.route == route).all()


@pytest.mark.parametrize("kept", [slice(None), slice(1, None), slice(-1), slice(1, -1)])
def test_cells_shades_just_the_routes_cells_whichever_openings_it_uses(kept):
    known = KnownMaze()
    shaded = changes(known.picture, replace(known.maze, route=known.maze.route[kept]), "cells")
    for cell in np.ndindex(known.maze.grid):
        corners = known.centre(cell) + 8 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
        if cell not in (known.maze.cells[0], known.maze.cells[-1]):
            assert at(shaded, corners).tolist() == [cell in known.maze.cells] * 4


@pytest.mark.parametrize("style", ["line", "cells"])
def test_with_one_pixel_to_a_cell_just_the_routes_pixels_change(style):
    cells = [(0, 1), (1, 1), (1, 2), (1, 3), (2, 3), (3, 3)]
    maze = Maze("solved", np.array(cells, float)[:, ::-1], np.zeros((4, 2)), (4, 5), cells)
    drawn = draw(np.zeros((4, 5, 3), np.uint8), [maze], style)
    assert list(map(tuple, np.argwhere(drawn.any(axis=2)))) == cells
    assert [tuple(drawn[cell]) for cell in cells] == [pen.GREEN, *[pen.BLUE] * 4, pen.RED]


@pytest.mark.parametrize("style", ["line", "cells"])
@pytest.mark.parametrize("paper", [0, 255])
def test_grey_frames_show_the_route_on_light_and_dark_paper(paper, style):
    maze = KnownMaze().maze
    drawn = draw(np.full((400, 400), paper, np.uint8), [maze], style)
    assert (np.abs(at(drawn, resample(maze.route, 1)[0]).astype(int) - paper) > 60).mean() > 0.6


def test_views_and_frames_with_alpha_are_drawn_on_in_place():
    known = KnownMaze()
    expected = draw(known.picture.copy(), [known.maze])
    rgb, bgra = known.picture.copy(), cv2.cvtColor(known.picture, cv2.COLOR_BGR2BGRA)
    draw(rgb[..., ::-1], [known.maze])
    draw(bgra, [known.maze])
    assert (rgb[..., ::-1] == expected).all()
    assert (bgra[..., :3] == expected).all()
    assert (bgra[..., 3] == 255).all()


@pytest.mark.parametrize("style", ["line", "cells"])
def test_a_route_beyond_the_frame_is_drawn_as_far_as_it_is_in_view(style):
    known = KnownMaze()
    whole = draw(known.picture.copy(), [known.maze], style)[150:250, 150:250]
    part = draw(
        known.picture[150:250, 150:250].copy(), [replace(known.maze, route=known.maze.route - 150)], style
    )
    assert (np.abs(part.astype(int) - whole)[3:-3, 3:-3] > 100).mean() < 0.01
    for shift in (-1e12, 5000, 1e12):
        assert not changes(known.picture, replace(known.maze, route=known.maze.route + shift), style).any()


@pytest.mark.parametrize("style", ["line", "cells"])
@pytest.mark.parametrize("cells", [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 0), (2, 0)]])
def test_the_shortest_routes_are_drawn(cells, style):
    route = 20.0 + 30 * np.array(cells)[:, ::-1]
    maze = Maze("solved", route, np.zeros((4, 2)), (3, 3), cells, corridor_width=26)
    assert at(changes(np.zeros((100, 100, 3), np.uint8), maze, style), route).all()


@pytest.mark.parametrize("style", ["line", "cells"])
@pytest.mark.parametrize("hint", [0, 1, 3, 1000])
def test_a_hint_shows_just_that_many_stretches(hint, style):
    known = KnownMaze()
    middles = (known.maze.route[1:] + known.maze.route[:-1]) / 2
    drawn = at(changes(known.picture, known.maze, style, hint), middles)
    assert drawn[1:-1].tolist() == [step < 5 * hint for step in range(1, len(middles) - 1)]


@pytest.mark.parametrize("hint", [-1, 1.5, "2", False])
def test_a_hint_must_be_a_count(hint):
    with pytest.raises(InputError, match="number of stretches"):
        draw(np.zeros((9, 9), np.uint8), [], hint=hint)


@pytest.mark.parametrize(
    ("status", "colour"),
    [("finished", pen.GREEN), ("unfinished", pen.AMBER), ("crosses_wall", pen.RED), ("unclear", pen.VIOLET)],
)
def test_an_attempt_gets_a_ring_and_no_route(status, colour):
    known, place = KnownMaze(), (200.0, 150.0)
    maze = replace(known.maze, attempt=Attempt(status, place))
    drawn = draw(known.picture.copy(), maze)
    reach = np.linalg.norm(np.argwhere(changes(known.picture, maze))[:, ::-1] - place, axis=1)
    assert middle_of(coloured(drawn, colour)) == pytest.approx(place, abs=0.7)
    assert 0.7 * maze.corridor_width < reach.min() < reach.max() < 1.5 * maze.corridor_width
    assert coloured(draw(drawn, maze, hint=1), pen.BLUE).any()


@pytest.mark.parametrize("style", ["line", "cells"])
def test_the_route_has_a_gap_where_it_passes_under_and_none_where_it_passes_over(style):
    route = np.array([[20, 100], [200, 100], [200, 30], [121, 30], [121, 190.0]])
    maze = Maze("solved", route, np.zeros((4, 2)), corridor_width=30, bridges=np.array([[120.0, 100]]))
    drawn = changes(np.zeros((220, 240, 3), np.uint8), maze, style)
    assert drawn[40:170, 121].all()
    assert drawn[100, 40:104].all() and drawn[100, 137:180].all()
    assert not drawn[100, [108, 133]].any()


@pytest.mark.parametrize("style", ["line", "cells"])
@pytest.mark.parametrize("rate", [12, 60])
def test_a_route_draws_itself_on_in_a_third_of_a_second_and_only_once(rate, style):
    known, animation = KnownMaze(), RouteAnimation()
    middles = known.centre(known.maze.cells[1:-1])

    def share_drawn(time, maze=known.maze):
        frame = animation.draw(known.picture.copy(), [maze], time, style)
        is_drawn = at(cv2.dilate(cv2.absdiff(frame, known.picture), np.ones((7, 7))), middles).any(axis=1)
        assert (np.sort(is_drawn)[::-1] == is_drawn).all()
        return is_drawn.mean()

    assert share_drawn(1, replace(known.maze, status="unreadable", route=np.empty((0, 2)))) == 0
    shares = [share_drawn(2 + number / rate) for number in range(rate // 3 + 1)]
    assert shares == sorted(shares)
    assert [shares[0], shares[rate // 6], shares[-1]] == pytest.approx([0.1, 0.6, 1], abs=0.08)
    animation.advance([], 3)
    assert share_drawn(4) == 1
    assert share_drawn(5, replace(known.maze, id=known.maze.id + 1)) < 0.2


def test_a_maze_with_no_route_changes_nothing():
    known = KnownMaze()
    assert not changes(known.picture, replace(known.maze, status="no_route", route=np.empty((0, 2)))).any()


@pytest.mark.parametrize(
    ("frame", "style", "cause"),
    [
        (np.zeros((9, 9, 3), np.uint8), "dots", "'dots'"),
        (None, "line", "NoneType"),
        (np.zeros((9, 9, 3)), "line", "float64"),
        (np.zeros((9, 9, 2), np.uint8), "line", r"\(9, 9, 2\)"),
        (np.frombuffer(bytes(81), np.uint8).reshape(9, 9), "line", "read-only"),
    ],
)
def test_bad_input_is_refused_with_its_cause(frame, style, cause):
    with pytest.raises(InputError, match=cause):
        draw(frame, [], style)


def test_a_very_long_route_is_drawn_with_few_copies_of_it():
    route = np.column_stack(np.divmod(np.arange(250_000), 500)).astype(float)
    picture, maze = np.zeros((500, 500, 3), np.uint8), Maze("solved", route, np.zeros((4, 2)))
    tracemalloc.start()
    draw(picture, [maze])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert picture.any(axis=2).all() and peak < 3 * route.nbytes
