"""The stages of reading a maze, side by side."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.display import pen
from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.overlay import Overlay, draw_outline, draw_overlay
from livemaze.display.pen import size_to_fit, write
from livemaze.display.status import status_of
from livemaze.maze import Maze, Stages

EXPLAIN_PANEL_WH = (720, 720)
CAPTION_PX, FONT_PX = 34, 18
FADED_INK = 0.25  # under the lattice, so that the lattice stands out
WALL_WIDTH = 0.16  # in lengths of a step


def explain(
    picture: np.ndarray, mazes: list[Maze], *, glance: Stages | None = None, hint: int | None = None
) -> np.ndarray:
    """A new BGR picture of the stages, a row for each maze. `picture` has no route drawn on it yet.

    With no maze, the row shows the `glance` at the whole picture.
    """
    letterbox = Letterbox(size_of(picture), EXPLAIN_PANEL_WH)
    rows = []
    for chosen in [[maze] for maze in mazes] or [[]]:
        found = letterbox.picture(picture)
        for maze in chosen:
            draw_outline(found, letterbox.maze(maze))
            draw_overlay(found, Overlay.of(maze, hint).placed(letterbox.points, letterbox.scale), "line")
        first = captioned(found, f"1  {status_of(chosen).text}")
        rest = _glance_panels(glance) if glance and not chosen else stage_panels(chosen, EXPLAIN_PANEL_WH)
        rows.append(np.hstack([first, *rest]))
    return np.vstack(rows)


def stage_panels(mazes: list[Maze], size_wh: tuple[int, int]) -> list[np.ndarray]:
    """The warped maze, its walls and what was read from it, for the first maze that has workings."""
    maze = next((maze for maze in mazes if maze.workings), None)
    if not (maze and maze.workings):
        blank = np.full((*size_wh[::-1], 3), pen.NIGHT, np.uint8)
        why = "This maze is read pixel by pixel, with no stages" if mazes else "No maze to show the stages of"
        return [captioned(blank, caption) for caption in (why, "", "")]
    stages = maze.workings.stages()
    letterbox = Letterbox(size_of(stages.flat), size_wh)
    kind = f"Lattice, {maze.grid[0]} x {maze.grid[1]}" if maze.grid else "Corridors"
    doubt = f"{len(stages.doubtful)} doubtful in red" if len(stages.doubtful) else "none doubtful"
    return [
        captioned(letterbox.picture(stages.flat), "2  The maze, warped flat"),
        captioned(letterbox.picture(_on_white(stages.ink, 1)), "3  What was taken for walls"),
        captioned(_reading(stages, letterbox, maze), f"4  {kind}: ways in blue, walls in black, {doubt}"),
    ]


def captioned(panel: np.ndarray, caption: str) -> np.ndarray:
    """The panel with CAPTION_PX more rows under it."""
    whole = cv2.copyMakeBorder(panel, 0, CAPTION_PX, 0, 0, cv2.BORDER_CONSTANT, value=pen.NIGHT)
    size = size_to_fit(caption, FONT_PX, panel.shape[1] - FONT_PX)
    write(whole, caption, FONT_PX // 2, len(panel) + CAPTION_PX // 2, size, pen.WHITE)
    return whole


def _glance_panels(glance: Stages) -> list[np.ndarray]:
    letterbox = Letterbox(size_of(glance.flat), EXPLAIN_PANEL_WH)
    seen, walls = letterbox.picture(glance.flat), letterbox.picture(_on_white(glance.ink, 1))
    wall_share = glance.ink[..., None] / 255
    marked = (glance.flat * (1 - wall_share) + wall_share * pen.RED).astype(np.uint8)
    return [
        captioned(seen, "2  The picture, at the size that was searched"),
        captioned(walls, "3  What was taken for walls"),
        captioned(letterbox.picture(marked), "4  Those walls in red: they make no whole maze"),
    ]


def _on_white(ink: np.ndarray, strength: float) -> np.ndarray:
    return 255 - cv2.convertScaleAbs(ink, alpha=strength)


def _reading(stages: Stages, letterbox: Letterbox, maze: Maze) -> np.ndarray:
    """A lattice's walls are drawn as they were read. Without one, the ink itself is the wall."""
    panel = letterbox.picture(_on_white(stages.ink, FADED_INK if maze.grid else 1))
    ways, walls, doubtful = (
        pen.as_complex(letterbox.points(segments))
        for segments in (stages.corridors, stages.walls, stages.doubtful)
    )
    width = WALL_WIDTH * np.abs(np.diff(ways)).mean() if len(ways) else 1
    if maze.grid:
        pen.stroke(panel, walls, pen.NIGHT, width - 1)
    pen.stroke(panel, ways, pen.BLUE, width / 2 if maze.grid else max(width, 2))
    pen.stroke(panel, doubtful, pen.RED, max(1.5 * width, 3))
    return panel
