"""Routes drawn on the picture."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import get_args

import cv2
import numpy as np

from livemaze.choices import Style
from livemaze.display import pen
from livemaze.display.shapes import cell_tiles, round_corners
from livemaze.errors import InputError
from livemaze.maze import Maze

# In corridor widths.
LINE_WIDTH, BOLDEST_LINE_WIDTH = 0.3, 0.62
SHADE_WIDTH = 0.82  # leaves a seam, so that cells can be counted
BAND_WIDTH = 0.7  # the shading of a maze with no cells
MARK_RADIUS, LARGEST_MARK_RADIUS = 0.44, 1.5
LATTICE_ROUNDING = 0.9  # moves a right angle inwards by 0.16, where the wall's corner is 0.7 away
FREE_ROUNDING = 0.55  # less, because a drawn corridor may pinch

# In diagonals of the maze. On a dense one the line and the marks grow to these, or they would be lost in it.
VISIBLE_LINE_WIDTH, VISIBLE_MARK_RADIUS = 1 / 220, 1 / 100

SMOOTH_EDGE_PX = 1.2  # what anti-aliasing adds to a shape's width
SINGLE_PIXEL_CORRIDOR_PX = 1.5  # up to here, anything smooth would cover the walls
HAIRLINE_PX = 1.4  # the width of the thinnest smooth line
LEAST_MARK_RADIUS_PX = 4.5
OUTLINE_WIDTH = 1 / 600  # of the frame's longer side
SHADE_OPACITY = 0.6
SQUEEZED_CELL_STEPS = 1.5  # in a tilted view, a corridor counts as at most this many of the shortest steps

# From the outside in, as shares of a mark's radius. The goal's shape tells it from the start, too.
Rings = list[tuple[float, pen.Colour]]
START_RINGS: Rings = [(1, pen.WHITE), (0.76, pen.GREEN)]
GOAL_RINGS: Rings = [(1, pen.WHITE), (0.8, pen.RED), (0.26, pen.WHITE)]


@dataclass(frozen=True, eq=False)
class Overlay:
    """What is drawn for one maze, in a window, on a picture or in a PDF. Points are x, y."""

    line: np.ndarray  # (n, 2)
    cells: list[tuple[int, int]] | None  # those of the line
    ends: np.ndarray  # the start and the goal, or neither
    corridor_width: float
    corridors_across: float  # along the maze's diagonal
    rounding: float  # the length of line, in corridor widths, over which a corner is rounded

    @staticmethod
    def of(maze: Maze) -> Overlay:
        ends = maze.route[[0, -1]] if len(maze.route) else maze.route
        diagonal = np.hypot(*np.ptp(maze.outline, axis=0))
        rounding = LATTICE_ROUNDING if maze.cells else FREE_ROUNDING
        return Overlay(
            maze.route, maze.cells, ends, maze.corridor_width, diagonal / maze.corridor_width, rounding
        )

    def placed(self, place: Callable[[np.ndarray], np.ndarray], scale: float) -> Overlay:
        """The same on a resized or mirrored picture."""
        return replace(
            self, line=place(self.line), ends=place(self.ends), corridor_width=scale * self.corridor_width
        )

    def without_line(self) -> Overlay:
        return replace(self, line=self.line[:0], cells=None)

    @property
    def line_width(self) -> float:
        """In corridor widths."""
        return min(max(LINE_WIDTH, VISIBLE_LINE_WIDTH * self.corridors_across), BOLDEST_LINE_WIDTH)

    @property
    def mark_radius(self) -> float:
        visible = min(VISIBLE_MARK_RADIUS * self.corridors_across, LARGEST_MARK_RADIUS)
        return max(_mark_radius(self.corridor_width), visible * self.corridor_width)


def draw(frame: np.ndarray, mazes: Maze | Iterable[Maze], style: Style = "line") -> np.ndarray:
    """Draw each solved maze's route on an 8-bit BGR or grey `frame`, in place, and return the frame.

    The style is "line", or "cells" to shade the cells on the route. The start is green and the goal red.
    """
    _check(frame, style)
    canvas = np.ascontiguousarray(frame)  # OpenCV cannot draw on a view such as rgb[..., ::-1]
    for maze in [mazes] if isinstance(mazes, Maze) else mazes:
        draw_overlay(canvas, Overlay.of(maze), style)
    if canvas is not frame:
        frame[...] = canvas
    return frame


def draw_overlay(frame: np.ndarray, overlay: Overlay, style: Style) -> None:
    line, ends = _near_frame(frame, overlay.line), _near_frame(frame, overlay.ends)
    if overlay.corridor_width <= SINGLE_PIXEL_CORRIDOR_PX:
        for part, colour in [(line, pen.BLUE), (ends[:1], pen.GREEN), (ends[1:], pen.RED)]:
            if len(part):
                pen.stroke_pixels(frame, part, colour)
        return
    if len(line) > 1:
        (_shade if style == "cells" else _draw_line)(frame, overlay, line)
    for end, rings in zip(ends, [START_RINGS, GOAL_RINGS], strict=False):
        _draw_rings(frame, end, overlay.mark_radius, rings)


def draw_outline(frame: np.ndarray, maze: Maze) -> None:
    """Show which maze the status line speaks of."""
    corners = _near_frame(frame, np.concatenate([maze.outline, maze.outline[:1]]))
    pen.stroke(frame, corners, pen.AMBER, max(frame.shape) * OUTLINE_WIDTH)


def draw_start(frame: np.ndarray, centre: complex, corridor_width: float) -> None:
    """A green dot."""
    _draw_rings(frame, centre, _mark_radius(corridor_width), START_RINGS)


def draw_goal(frame: np.ndarray, centre: complex, corridor_width: float) -> None:
    """A red target."""
    _draw_rings(frame, centre, _mark_radius(corridor_width), GOAL_RINGS)


def _mark_radius(corridor_width: float) -> float:
    return max(MARK_RADIUS * corridor_width, min(LEAST_MARK_RADIUS_PX, corridor_width))


def _narrowest_corridor(overlay: Overlay) -> float:
    """The width, in pixels, that a line has to fit."""
    if overlay.cells is None or len(overlay.line) < 4:
        return overlay.corridor_width
    centres = pen.as_complex(overlay.line[1:-1])
    return min(overlay.corridor_width, SQUEEZED_CELL_STEPS * np.abs(centres[1:] - centres[:-1]).min() + 1)


def _draw_line(frame: np.ndarray, overlay: Overlay, route: np.ndarray) -> None:
    corridor = _narrowest_corridor(overlay)
    if overlay.line_width * corridor <= HAIRLINE_PX:
        pen.stroke(frame, route, pen.DEEP_BLUE)
        return
    # A filled outline costs a third of what OpenCV's thick anti-aliased line does.
    ribbon = round_corners(route, overlay.rounding * corridor)
    width = overlay.line_width * corridor - SMOOTH_EDGE_PX
    edge = ribbon.edge(width)
    if width > 2 * SMOOTH_EDGE_PX:
        pen.fill(frame, edge, pen.BLUE, rim=pen.DEEP_BLUE)
    else:  # the rims leave one pixel to fill
        pen.stroke_pixels(frame, ribbon.middle, pen.BLUE)
        pen.stroke(frame, edge, pen.DEEP_BLUE)


def _shade(frame: np.ndarray, overlay: Overlay, route: np.ndarray) -> None:
    width = max(SHADE_WIDTH * overlay.corridor_width - SMOOTH_EDGE_PX, 0)
    x, y, w, h = cv2.boundingRect(route.view(np.float64).reshape(-1, 2).astype(np.float32))
    margin = round(2 * overlay.corridor_width)
    left, top = max(x - margin, 0), max(y - margin, 0)
    region = frame[top : max(y + h + margin, 0), left : max(x + w + margin, 0)]
    if not region.size:
        return
    shaded, route = region.copy(), route - complex(left, top)
    if overlay.cells and len(overlay.cells) > 1:
        pen.fill(shaded, cell_tiles(route, overlay.cells, width), pen.BLUE)
    else:
        pen.stroke(
            shaded,
            round_corners(route, overlay.rounding * overlay.corridor_width).middle,
            pen.BLUE,
            BAND_WIDTH * overlay.corridor_width - 2 * SMOOTH_EDGE_PX,
        )
    cv2.addWeighted(shaded, SHADE_OPACITY, region, 1 - SHADE_OPACITY, 0, dst=region)


def _draw_rings(frame: np.ndarray, centre: complex, radius: float, rings: Rings) -> None:
    for share, colour in rings:
        pen.disc(frame, centre, max(share * radius - SMOOTH_EDGE_PX / 2, 0), colour)


def _near_frame(frame: np.ndarray, points_xy: np.ndarray) -> np.ndarray:
    """Perspective can throw a tracked point further than OpenCV's whole numbers reach. Bring those in."""
    side = max(frame.shape[:2])
    return pen.as_complex(np.clip(points_xy, -side, 2 * side))


def _check(frame: np.ndarray, style: Style) -> None:
    if style not in get_args(Style):
        raise InputError(f"style must be 'line' or 'cells', not {style!r}")
    if not isinstance(frame, np.ndarray):
        raise InputError(f"the frame must be a numpy array, not {type(frame).__name__}")
    if frame.dtype != np.uint8 or frame.ndim < 2 or frame.shape[2:] not in [(), (1,), (3,), (4,)]:
        raise InputError(f"the frame must be 8-bit BGR or grey, not {frame.dtype} of shape {frame.shape}")
    if not frame.flags.writeable:
        raise InputError("the frame is read-only, and the route is drawn in place: pass frame.copy()")
