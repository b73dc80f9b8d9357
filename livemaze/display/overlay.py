"""What is drawn on a maze: its route or a hint of it, its ends, and a ring on a child's line."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, hypot
from numbers import Integral
from typing import get_args

import cv2
import numpy as np

from livemaze.choices import Style
from livemaze.display import pen
from livemaze.display.shapes import Ribbon, cell_tiles, round_corners, visible_pieces
from livemaze.errors import InputError
from livemaze.maze import Maze

# In corridor widths.
LINE_WIDTH, BOLDEST_LINE_WIDTH = 0.3, 0.62
SHADE_WIDTH = 0.82  # leaves a seam, so that cells can be counted
BAND_WIDTH = 0.7  # the shading of a maze with no cells
MARK_RADIUS, LARGEST_MARK_RADIUS = 0.44, 1.5
BRIDGE_GAP = 1.0
ATTEMPT_RADIUS = 1.1
LATTICE_ROUNDING = 0.9  # moves a right angle inwards by 0.16, where the wall's corner is 0.7 away
FREE_ROUNDING = 0.55  # less, because a drawn corridor may pinch

# In diagonals of the maze. On a dense one the line and the marks grow to these, or they would be lost in it.
VISIBLE_LINE_WIDTH, VISIBLE_MARK_RADIUS, VISIBLE_ATTEMPT_RADIUS = 1 / 220, 1 / 100, 1 / 30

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

# The ring round the place where a child's line stops. Its widths are shares of its radius.
ATTEMPT_RING_WIDTH, ATTEMPT_HALO_WIDTH = 0.2, 0.32
ATTEMPT_COLOURS = {
    "finished": pen.GREEN,
    "unfinished": pen.AMBER,
    "crosses_wall": pen.RED,
    "unclear": pen.VIOLET,
}
RING = np.exp(2j * np.pi * np.linspace(0, 1, 65))
NO_POINTS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Overlay:
    """What is drawn for one maze, in a window, on a picture or in a PDF. Points are x, y."""

    line: np.ndarray  # (n, 2)
    cells: list[tuple[int, int]] | None  # those of the line
    ends: np.ndarray  # the start and the goal, or neither
    corridor_width: float
    corridors_across: float  # along the maze's diagonal
    rounding: float  # the length of line, in corridor widths, over which a corner is rounded

    bridges: np.ndarray  # (k, 2): where the line passes under a corridor
    ringed: np.ndarray  # the place on a child's line, or none
    ring_colour: pen.Colour
    share: float = 1  # of the line, while it draws itself on

    @staticmethod
    def of(maze: Maze, hint: int | None = None) -> Overlay:
        """With `hint`, that many stretches of the route. Over a child's line there is no other route."""
        line, cells, attempt = maze.route, maze.cells, maze.attempt
        if hint is not None:
            line, cells = maze.hint(hint), None
        elif attempt:
            line, cells = NO_POINTS, None
        return Overlay(
            line=line,
            cells=cells,
            ends=maze.route[[0, -1]] if len(maze.route) and not attempt else NO_POINTS,
            corridor_width=maze.corridor_width,
            corridors_across=hypot(*cv2.boundingRect(maze.outline.astype(np.float32))[2:])
            / maze.corridor_width,
            rounding=LATTICE_ROUNDING if maze.cells else FREE_ROUNDING,
            bridges=maze.bridges,
            ringed=np.array([attempt.at], float) if attempt else NO_POINTS,
            ring_colour=ATTEMPT_COLOURS[attempt.status] if attempt else pen.WHITE,
        )

    def placed(self, place: Callable[[np.ndarray], np.ndarray], scale: float) -> Overlay:
        """The same on a resized or mirrored picture."""
        line, ends, bridges, ringed = (
            place(points) if len(points) else points
            for points in (self.line, self.ends, self.bridges, self.ringed)
        )
        width = scale * self.corridor_width
        return replace(self, line=line, ends=ends, bridges=bridges, ringed=ringed, corridor_width=width)

    def without_line(self) -> Overlay:
        return replace(self, line=NO_POINTS, cells=None)

    def pieces(self, round_ends: float = 0) -> list[np.ndarray]:
        """The parts of the line that show, each as two or more points x + iy.

        `round_ends` is the width, in corridors, of a pen that would reach into the gaps.
        """
        line = pen.as_complex(self.line)
        if len(line) < 2:
            return []
        if self.share == 1 and not len(self.bridges):
            return [line]
        gap_length = (BRIDGE_GAP + round_ends) * self.corridor_width
        return visible_pieces(line, self.share, pen.as_complex(self.bridges), gap_length)

    def tiles(self, width: float) -> np.ndarray | None:
        """The (n, 4) corners of each cell that shows, or None if the line has no cells to shade."""
        if not self.cells or len(self.cells) < 2 or len(self.bridges):
            return None
        return cell_tiles(pen.as_complex(self.line), self.cells, width)[: ceil(self.share * len(self.cells))]

    def rings(self) -> list[tuple[np.ndarray, float, pen.Colour]]:
        """The line, width and colour of each stroke round the place on a child's line."""
        radius = self.corridor_width * max(ATTEMPT_RADIUS, VISIBLE_ATTEMPT_RADIUS * self.corridors_across)
        return [
            (centre + radius * RING, width * radius, colour)
            for centre in pen.as_complex(self.ringed)
            for width, colour in [(ATTEMPT_HALO_WIDTH, pen.WHITE), (ATTEMPT_RING_WIDTH, self.ring_colour)]
        ]

    @property
    def line_width(self) -> float:
        """In corridor widths."""
        return min(max(LINE_WIDTH, VISIBLE_LINE_WIDTH * self.corridors_across), BOLDEST_LINE_WIDTH)

    @property
    def mark_radius(self) -> float:
        visible = min(VISIBLE_MARK_RADIUS * self.corridors_across, LARGEST_MARK_RADIUS)
        return max(_mark_radius(self.corridor_width), visible * self.corridor_width)


def draw(
    frame: np.ndarray, mazes: Maze | Iterable[Maze], style: Style = "line", *, hint: int | None = None
) -> np.ndarray:
    """Draw each solved maze's route on an 8-bit BGR or grey `frame`, in place, and return the frame.

    The style is "line", or "cells" to shade the cells on the route. The start is green and the goal red.
    `hint` shows only that many of the stretches in `maze.hints()`. A maze with an `attempt` gets a ring at
    `attempt.at`, and no route but its hints.
    """
    _check(frame, style, hint)
    canvas = np.ascontiguousarray(frame)  # OpenCV cannot draw on a view such as rgb[..., ::-1]
    for maze in [mazes] if isinstance(mazes, Maze) else mazes:
        draw_overlay(canvas, Overlay.of(maze, hint), style)
    if canvas is not frame:
        frame[...] = canvas
    return frame


def draw_overlay(frame: np.ndarray, overlay: Overlay, style: Style) -> None:
    overlay = overlay.placed(partial(_near_frame, frame), 1)
    pieces, ends = overlay.pieces(BAND_WIDTH if style == "cells" else 0), pen.as_complex(overlay.ends)
    for ring, width, colour in overlay.rings():  # under a hint, which is short
        pen.stroke(frame, ring, colour, width)
    if overlay.corridor_width <= SINGLE_PIXEL_CORRIDOR_PX:
        for piece in pieces:
            pen.stroke_pixels(frame, piece, pen.BLUE)
        for end, colour in zip(ends[:, None], [pen.GREEN, pen.RED], strict=False):
            pen.stroke_pixels(frame, end, colour)
    else:
        if pieces:
            (_shade if style == "cells" else _draw_line)(frame, overlay, pieces)
        for end, rings in zip(ends, [START_RINGS, GOAL_RINGS], strict=False):
            _draw_rings(frame, end, overlay.mark_radius, rings)


def draw_outline(frame: np.ndarray, maze: Maze) -> None:
    """Show which maze the status line speaks of."""
    corners = pen.as_complex(_near_frame(frame, np.concatenate([maze.outline, maze.outline[:1]])))
    pen.stroke(frame, corners, pen.AMBER, max(frame.shape) * OUTLINE_WIDTH)


def draw_end(frame: np.ndarray, end: str, centre: complex, corridor_width: float) -> None:
    """A green dot for the start, or a red target."""
    _draw_rings(frame, centre, _mark_radius(corridor_width), START_RINGS if end == "start" else GOAL_RINGS)


def _mark_radius(corridor_width: float) -> float:
    return max(MARK_RADIUS * corridor_width, min(LEAST_MARK_RADIUS_PX, corridor_width))


def _narrowest_corridor(overlay: Overlay) -> float:
    """The width, in pixels, that a line has to fit."""
    if overlay.cells is None or len(overlay.line) < 4:
        return overlay.corridor_width
    centres = pen.as_complex(overlay.line[1:-1])
    return min(overlay.corridor_width, SQUEEZED_CELL_STEPS * np.abs(centres[1:] - centres[:-1]).min() + 1)


def _draw_line(frame: np.ndarray, overlay: Overlay, pieces: list[np.ndarray]) -> None:
    corridor = _narrowest_corridor(overlay)
    width = overlay.line_width * corridor
    for piece in pieces:
        if width <= HAIRLINE_PX:
            pen.stroke(frame, piece, pen.DEEP_BLUE)
        else:
            _draw_ribbon(frame, round_corners(piece, overlay.rounding * corridor), width - SMOOTH_EDGE_PX)


def _draw_ribbon(frame: np.ndarray, ribbon: Ribbon, width: float) -> None:
    """A filled outline costs a third of what OpenCV's thick anti-aliased line does."""
    if width > 2 * SMOOTH_EDGE_PX:
        pen.fill(frame, ribbon.edge(width), pen.BLUE, rim=pen.DEEP_BLUE)
    else:  # the rims leave one pixel to fill
        pen.stroke_pixels(frame, ribbon.middle, pen.BLUE)
        pen.stroke(frame, ribbon.edge(width), pen.DEEP_BLUE)


def _shade(frame: np.ndarray, overlay: Overlay, pieces: list[np.ndarray]) -> None:
    corridor = overlay.corridor_width
    x, y, w, h = cv2.boundingRect(overlay.line.astype(np.float32))
    margin = round(2 * corridor)
    left, top = max(x - margin, 0), max(y - margin, 0)
    region = frame[top : max(y + h + margin, 0), left : max(x + w + margin, 0)]
    if not region.size:
        return
    shaded, corner = region.copy(), complex(left, top)
    tiles = overlay.tiles(max(SHADE_WIDTH * corridor - SMOOTH_EDGE_PX, 0))
    if tiles is not None:
        pen.fill(shaded, tiles - corner, pen.BLUE)
    else:
        for piece in pieces:
            band = round_corners(piece - corner, overlay.rounding * corridor).middle
            pen.stroke(shaded, band, pen.BLUE, BAND_WIDTH * corridor - 2 * SMOOTH_EDGE_PX)
    cv2.addWeighted(shaded, SHADE_OPACITY, region, 1 - SHADE_OPACITY, 0, dst=region)


def _draw_rings(frame: np.ndarray, centre: complex, radius: float, rings: Rings) -> None:
    for share, colour in rings:
        pen.dot(frame, centre, max(share * radius - SMOOTH_EDGE_PX / 2, 0), colour)


def _near_frame(frame: np.ndarray, points_xy: np.ndarray) -> np.ndarray:
    """Perspective can throw a tracked point further than OpenCV's whole numbers reach. Bring those in."""
    side = max(frame.shape[:2])
    return points_xy.clip(-side, 2 * side)


def _check(frame: np.ndarray, style: Style, hint: int | None) -> None:
    if hint is not None and (isinstance(hint, bool) or not isinstance(hint, Integral) or hint < 0):
        raise InputError(f"hint must be a number of stretches, or None for the whole route, not {hint!r}")
    if style not in get_args(Style):
        raise InputError(f"style must be 'line' or 'cells', not {style!r}")
    if not isinstance(frame, np.ndarray):
        raise InputError(f"the frame must be a numpy array, not {type(frame).__name__}")
    if frame.dtype != np.uint8 or frame.ndim < 2 or frame.shape[2:] not in [(), (1,), (3,), (4,)]:
        raise InputError(f"the frame must be 8-bit BGR or grey, not {frame.dtype} of shape {frame.shape}")
    if not frame.flags.writeable:
        raise InputError("the frame is read-only, and the route is drawn in place: pass frame.copy()")
