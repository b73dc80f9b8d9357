"""What the window and `--explain` show, and what the controls do to it, with no screen."""

from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from livemaze.display import pen
from livemaze.display.controls import Controls
from livemaze.display.explain import EXPLAIN_PANEL_WH, explain
from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.presentation import Film, Presentation
from livemaze.display.search_animation import DEAD_END, VISITED, SearchAnimation, Walk
from livemaze.display.status import Status, draw_status, footer, status_of
from livemaze.errors import InputError
from livemaze.maze import Attempt, Stages, Trail
from livemaze.media.outputs import save_snapshot
from simulation.sheets import shortest_way
from tests.window.known import KnownMaze, coloured, middle_of

KNOWN, OTHER = KnownMaze(seed=2), KnownMaze(seed=3)
UNREADABLE = replace(KNOWN.maze, status="unreadable", route=np.empty((0, 2)), reason="Move closer.")


def picture_of(scale=1, **settings):
    side = round(scale * len(KNOWN.picture))
    return Presentation(**settings).picture(KNOWN.picture, [KNOWN.maze], (side, side))


def searched(search, moves):
    animation = SearchAnimation([KNOWN.maze], search)
    animation.step(moves)
    return animation


def true_depths():
    return {
        cell: len(shortest_way(KNOWN.grid.passages, KNOWN.maze.cells[0], cell)) - 1
        for cell in np.ndindex(KNOWN.maze.grid)
    }


def cells_in(mask):
    """Of a picture shrunk so far that cells carry no numbers."""
    return {
        cell for cell in np.ndindex(KNOWN.maze.grid) if mask[*(0.7 * KNOWN.centre(cell)).astype(int)[::-1]]
    }


def controls_for(presentation, save=save_snapshot):
    solver = Mock(**{"update.return_value": [UNREADABLE]})
    controls = Controls(solver, presentation, save)
    controls.next_frame(KNOWN.picture, [KNOWN.maze])
    return controls, solver


def ends_given(solver):
    calls = solver.set_ends.call_args_list
    return [(end, round(x), round(y)) for call in calls for end, (x, y) in call.kwargs.items()]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("box_wh", [(200, 100), (90, 300), (45, 30), (1000, 700)])
def test_points_and_clicks_land_where_the_picture_does(box_wh, mirrored):
    picture = np.zeros((100, 200), np.uint8)
    picture[20:41, 30:51] = 255
    letterbox = Letterbox((200, 100), box_wh, mirrored)
    shown = letterbox.picture(picture)
    point = letterbox.points(np.array([40.0, 30.0]))
    assert size_of(shown) == box_wh
    assert middle_of(shown[..., 0] > 127) == pytest.approx(point, abs=0.6)
    assert letterbox.in_picture(point) == pytest.approx((40, 30))


def test_a_click_beside_the_picture_is_no_point_of_it():
    assert Letterbox((100, 100), (300, 100)).in_picture((50, 50)) is None


def test_shrinking_a_large_picture_keeps_every_hairline():
    picture = np.full((3000, 4000), 255, np.uint8)
    picture[:, 50::100] = 0
    row = Letterbox((4000, 3000), (840, 630)).picture(picture)[300, :, 0]
    assert (np.diff((row < 250).astype(int)) == 1).sum() == 40


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (5000, 2), (721, 1281, 3)])
def test_any_shape_of_frame_can_be_shown(shape):
    for presentation in Presentation(), Presentation(stages_shown=True):
        assert presentation.picture(np.zeros(shape, np.uint8), [], (321, 181)).shape == (181, 321, 3)


@pytest.mark.parametrize(
    ("mazes", "words"),
    [
        ([], "No maze in view. Show all of one"),
        ([KNOWN.maze], f"Solved: 10 x 10 maze, {len(KNOWN.maze.cells)} cells"),
        ([KNOWN.maze] * 2, "Solved 2 mazes"),
        ([replace(KNOWN.maze, attempt=Attempt("crosses_wall", (9, 9)))], "The line crosses a wall"),
        ([UNREADABLE], "Move closer."),
        ([KNOWN.maze, UNREADABLE], "Solved 1 of 2 mazes. Move closer."),
    ],
)
def test_the_status_line_says_what_was_found_or_what_to_do(mazes, words):
    assert status_of(mazes).text.startswith(words)


def test_long_or_broken_text_stays_inside_the_picture():
    status = Status("Cannot write caf\udce9.png " * 5)
    keys = controls_for(Presentation())[0].key_list()
    for picture in draw_status(np.zeros((480, 640, 3), np.uint8), status), footer(640, status, keys):
        assert 500 < np.flatnonzero((picture.min(axis=2) > 100).any(axis=0))[-1] < 638


def test_hiding_the_route_leaves_its_ends():
    hidden = picture_of(route_hidden=True)
    assert not coloured(hidden, pen.BLUE).any()
    assert middle_of(coloured(hidden, pen.GREEN)) == pytest.approx(KNOWN.maze.route[0], abs=1)
    assert coloured(hidden, pen.RED).any()


def test_a_mirrored_film_turns_the_maze_round_but_not_the_text():
    pictures = []
    for mirrored in False, True:
        film = Film(Presentation(mirrored=mirrored), lambda picture, _: pictures.append(picture))
        film.add(KNOWN.picture, [KNOWN.maze], Status("Solved"), 0)
    plain, mirror = np.array(pictures, int)
    assert np.abs(plain[:350, ::-1] - mirror[:350]).mean() < 1
    assert (plain[-26:, :100] == mirror[-26:, :100]).all()
    assert coloured(plain[-26:, :100], pen.NIGHT).any()


def test_the_front_of_bfs_lies_at_one_depth():
    picture, depths = picture_of(0.7, search_animation=searched("bfs", 40)), true_depths()
    front, behind = ([depths[cell] for cell in cells_in(coloured(picture, c))] for c in (pen.AMBER, VISITED))
    assert max(front) - min(front) <= 1
    assert max(behind) <= min(front)
    assert not coloured(picture, pen.BLUE).any()


def test_backtracking_ends_with_the_route_in_blue_and_dead_ends_beside_it():
    picture = picture_of(
        0.7, search_animation=searched("backtrack", round(Walk.through(KNOWN.maze, "backtrack").moves) - 1)
    )
    dead_ends = cells_in(coloured(picture, DEAD_END))
    assert cells_in(coloured(picture, pen.BLUE)) >= set(KNOWN.maze.cells[1:-2])
    assert cells_in(coloured(picture, pen.BLUE)) <= set(KNOWN.maze.cells)
    assert dead_ends
    assert not dead_ends & set(KNOWN.maze.cells)


def test_bfs_numbers_each_visited_cell_with_its_distance():
    distances = Walk.through(KNOWN.maze, "bfs").until(40).distances()
    assert len(distances) == 41
    assert distances.items() <= {complex(*KNOWN.centre(cell)): n for cell, n in true_depths().items()}.items()
    picture = picture_of(search_animation=searched("bfs", 40))
    for cell in true_depths().keys() - {KNOWN.maze.cells[-1]}:  # the goal's mark reaches into the last
        x, y = KNOWN.centre(cell).round().astype(int)
        has_digits = np.ptp(picture[y - 5 : y + 6, x - 5 : x + 6, 1]) > 60
        assert has_digits == (complex(*KNOWN.centre(cell)) in distances)


@pytest.mark.parametrize("search", ["bfs", "backtrack"])
def test_doorways_and_retreats_are_not_counted_as_cells(search):
    steps, retreats = KNOWN.trail(search)
    first, last = KNOWN.centre([KNOWN.maze.cells[0], KNOWN.maze.cells[-1]])
    way_in, way_out = (KNOWN.maze.route[0], first), (last, KNOWN.maze.route[-1])
    with_doors = Trail(np.vstack([[way_in], steps, [way_out]]), np.r_[False, retreats, False])
    walk = Walk.through(replace(KNOWN.maze, workings=Mock(**{"trail.return_value": with_doors})), search)
    assert walk.visited() == len(np.unique(steps.reshape(-1, 2), axis=0)) == len(walk.distances())
    assert walk.distances()[complex(*way_out[0])] == len(KNOWN.maze.cells) - 1
    assert walk.until(0).distances() == {complex(*way_in[1]): 0}


@pytest.mark.parametrize("is_still", [False, True])
def test_space_pauses_the_search_and_keys_step_it(is_still):
    presentation = Presentation()
    controls, _ = controls_for(presentation)
    controls.paused = controls.is_still = is_still

    def visited_after(keys, *times):
        for key in keys:
            controls.press(key)
        for time in times:
            presentation.advance(controls.mazes, time)
        return int(controls.status().text.split()[0])

    assert visited_after("t", 0) == 1
    playing = visited_after("", 1)
    assert visited_after(" ", 1.1, 50) == playing > 10
    assert visited_after("..", 51) == playing + 2
    assert visited_after(",", 52) == playing + 1
    assert controls.paused
    assert playing + 1 < visited_after(" ", 100, 100.5) < 2 * playing
    assert controls.paused == is_still
    presentation.advance(controls.mazes, 200)
    assert controls.status().text.startswith("Solved")


def test_a_search_can_be_stepped_from_its_first_cell_and_stays_at_its_last():
    presentation = Presentation()
    controls, _ = controls_for(presentation)
    for key in ".,,":
        controls.press(key)
    assert controls.status().text.startswith("1 cell visited")
    for key in "." * 200:
        controls.press(key)
    presentation.advance(controls.mazes, 0)
    presentation.advance(controls.mazes, 1000)
    assert controls.status().text.startswith(f"{len(KNOWN.trail('bfs').retreats) + 1} cells visited")


def test_a_key_swaps_the_start_and_the_goal():
    controls, solver = controls_for(Presentation())
    controls.press("r")
    assert ends_given(solver) == [
        ("start", *KNOWN.maze.route[-1].round()),
        ("goal", *KNOWN.maze.route[0].round()),
    ]


@pytest.mark.parametrize("maze", [UNREADABLE, replace(KNOWN.maze, route=KNOWN.maze.route + 200)])
def test_ends_that_are_not_in_view_are_not_swapped(maze):
    controls, solver = controls_for(Presentation())
    controls.next_frame(KNOWN.picture, [maze])
    controls.press("r")
    solver.set_ends.assert_not_called()


def test_explain_has_a_row_of_four_stages_for_each_maze_with_doubt_in_red():
    before = KNOWN.picture.copy()
    rows = np.split(explain(KNOWN.picture, [KNOWN.maze, UNREADABLE]), 2)
    solved, unreadable = (np.split(row, 4, axis=1) for row in rows)
    assert solved[0].shape[1] == EXPLAIN_PANEL_WH[0]
    assert [coloured(panel, pen.BLUE).any() for panel in solved] == [True, False, False, True]
    assert [coloured(panel, pen.RED).any() for panel in unreadable] == [False, False, False, True]
    assert (KNOWN.picture == before).all()


@pytest.mark.parametrize("mazes", [[], [replace(KNOWN.maze, workings=None)]])
def test_explain_still_shows_the_picture_when_there_are_no_stages(mazes):
    assert coloured(explain(KNOWN.picture, mazes)[:, : EXPLAIN_PANEL_WH[0]], pen.WHITE).mean() > 0.5


def test_explain_shows_what_was_taken_for_walls_when_there_is_no_maze():
    ink, no_segments = np.zeros((40, 40), np.uint8), np.empty((0, 2, 2))
    ink[:, :10] = 255
    glance = Stages(np.full((40, 40, 3), 128, np.uint8), ink, no_segments, no_segments, no_segments)
    _, seen, walls, marked = np.split(
        explain(KNOWN.picture, [], glance=glance)[: EXPLAIN_PANEL_WH[1]], 4, axis=1
    )
    assert (seen == 128).all()
    assert coloured(walls, (0, 0, 0)).mean() == coloured(marked, pen.RED).mean() == 0.25


def cells_of_route_shown(presentation):
    side = round(0.7 * len(KNOWN.picture))
    picture = presentation.picture(KNOWN.picture, [KNOWN.maze], (side, side))
    return len(cells_in(cv2.dilate((picture[..., 0] > picture[..., 2]).astype(np.uint8), np.ones((5, 5)))))


def test_a_key_gives_one_more_hint_until_there_are_no_more():
    presentation = Presentation(hint=True)
    controls, _ = controls_for(presentation)
    counts = []
    for _ in KNOWN.hints():
        counts.append(cells_of_route_shown(presentation))
        assert ("no more hints" in controls.status().text) == (len(counts) == len(KNOWN.hints()))
        controls.press("h")
    assert counts[:3] == [5, 10, 15]
    controls.next_frame(OTHER.picture, [replace(OTHER.maze, id=7)])
    assert len(presentation.guide.hints(controls.mazes[0]).line) == len(OTHER.hints()[0])


@pytest.mark.parametrize("key", "t.,cbf ")
def test_no_other_key_gives_a_hinted_route_away(key):
    presentation = Presentation(hint=True)
    controls, _ = controls_for(presentation)
    controls.press(key)
    presentation.advance([KNOWN.maze], 0)
    presentation.advance([KNOWN.maze], 2)
    assert cells_of_route_shown(presentation) == 5


def test_the_stages_do_not_give_a_hinted_route_away():
    def blue_in_first_panel(hint):
        window = Presentation(hint=bool(hint), stages_shown=True).picture(
            KNOWN.picture, [KNOWN.maze], (900, 900)
        )
        file = explain(KNOWN.picture, [KNOWN.maze], hint=hint)
        return np.array([coloured(panel, pen.BLUE).sum() for panel in (window[:450, :450], file[:720, :720])])

    assert (3 * blue_in_first_panel(1) < blue_in_first_panel(None)).all()


def test_clicks_set_the_start_then_the_goal_and_one_key_forgets_them():
    controls, solver = controls_for(Presentation())
    for point in (100, 100), (-500, 0), None, (200, 200), (150, 150):
        controls.click(point)
    controls.press("f")
    controls.click((60, 60))
    assert ends_given(solver) == [
        ("start", 100, 100),
        ("goal", 200, 200),
        ("start", 150, 150),
        ("start", 60, 60),
    ]
    solver.forget_ends.assert_called_once()
    solver.update.assert_not_called()


def test_with_no_maze_found_only_a_paused_frame_takes_two_clicks():
    controls, solver = controls_for(Presentation())
    controls.next_frame(KNOWN.picture, [])
    controls.click((100, 100))
    controls.press(" ")
    controls.click((200, 200))
    controls.click((300, 100))
    assert ends_given(solver) == [("start", 200, 200), ("goal", 300, 100)]


def test_a_maze_with_no_ends_asks_for_a_click():
    controls, _ = controls_for(Presentation())
    controls.next_frame(KNOWN.picture, [replace(UNREADABLE, status="no_ends")])
    controls.press(" ")
    assert controls.status().text.endswith("Click the start.")


def test_a_paused_frame_is_solved_again_after_a_change():
    controls, solver = controls_for(Presentation())
    controls.press(" ")
    assert controls.status().text.startswith("Paused")
    controls.press("b")
    assert solver.search == "backtrack"
    assert controls.mazes == [UNREADABLE]


def test_snapshots_never_replace_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("livemaze-002.png").write_text("mine")
    controls, _ = controls_for(Presentation())
    for key in "shs":
        controls.press(key)
    assert controls.status().text == "Saved livemaze-003.png"
    assert Path("livemaze-002.png").read_text() == "mine"
    assert (cv2.imread("livemaze-001.png") == picture_of()).all()
    assert (cv2.imread("livemaze-003.png") == picture_of(route_hidden=True)).all()


def test_a_snapshot_that_cannot_be_saved_is_reported_and_the_window_stays():
    controls, _ = controls_for(
        Presentation(), Mock(side_effect=InputError("livemaze-001.png: the disk is full"))
    )
    controls.press("s")
    assert controls.status() == ("livemaze-001.png: the disk is full", pen.RED)
    assert not controls.closed
