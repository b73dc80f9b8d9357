"""The blank of a maze that the reader has solved. Nothing else in marking knows a Reading."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import normals, project, quantile
from livemaze.marking.blank import Blank, drawn, flat_view
from livemaze.marking.ink import FAINTEST, darkness_of
from livemaze.marking.masks import dilated, spans_of
from livemaze.marking.walls import along_gates
from livemaze.vision.raster import as_mask, at_pixels, disc, filled, fitted_warp, shares_of, square
from livemaze.vision.reading import Reading

LIKELY = 0.5
WALL_SLACK = 0.16  # pitches by which a wall may be thicker than the network drew it
BLOB, LARGEST_BLOB = 0.2, 1.9  # pitches: its least thickness, and its diagonal with the gap round it
SIGN_GAP = 0.5  # pitches; a mark this near to a line, even across a wall, is part of it
CLEAR_LANES = (0.3, 0.9)  # corridor widths along an open step, where nothing is a wall; and on a lattice


def redraw(reading: Reading, picture: np.ndarray, is_unused: bool = False) -> tuple[Blank, np.ndarray]:
    """The blank, and the picture's darkness in its flat view. On a sheet that `is_unused`, all is print."""
    view, floor, plan, layers = reading.view, reading.floor, reading.plan, reading.floor.layers
    to_flat, size_wh = flat_view(floor.outline, floor.pitch, view.scale)
    from_flat, pitch = np.linalg.inv(to_flat), floor.pitch * to_flat[0, 0]
    darkness = darkness_of(
        fitted_warp(picture, view.to_picture @ from_flat, size_wh), pitch, floor.ink.is_lighter
    )

    def flat(probability: np.ndarray) -> np.ndarray:
        return as_mask(cv2.warpAffine(probability, to_flat[:2], size_wh) > LIKELY)

    nodes, links = project(plan.nodes, to_flat), plan.links[reading.outcome.is_open]
    expected, slack = flat(floor.wall), disc(WALL_SLACK * pitch)
    walls = dilated(expected, slack) & (darkness > quantile(darkness[expected > 0], 0.8) / 2)
    walls |= expected & ~dilated(walls, slack)
    lane = square(CLEAR_LANES[bool(plan.lattice)] * floor.corridor * to_flat[0, 0])
    walls &= ~dilated(drawn(nodes[links], 1, size_wh), lane)
    body = filled(walls.shape, project(floor.outline, to_flat))
    is_sign = dilated(flat(layers.sign - layers.line), slack)
    steps = nodes[links[~np.isin(links, plan.mouths).any(axis=1)]] if plan.lattice else np.empty((0, 2, 2))
    across = normals(steps[:, 1] - steps[:, 0])[:, None] * [[-pitch / 2], [pitch / 2]]
    gates = steps.mean(axis=1, keepdims=True) + across
    signs = _signs(darkness, body & ~dilated(walls, slack), is_sign, pitch)
    blank = Blank(
        to_page=view.to_picture @ from_flat,
        walls=walls,
        body=body,
        printed=darkness if is_unused else 255 * (walls | signs) | _ruled_grid(darkness, gates, pitch),
        nodes=nodes,
        links=links,
        gates=gates,
        start=reading.ends[0].node,
        goal=reading.ends[1].node,
        pitch=pitch,
        is_negative=floor.ink.is_lighter,
    )
    return blank, darkness


def _ruled_grid(darkness: np.ndarray, gates: np.ndarray, pitch: float) -> np.ndarray:
    """The darkness of the faint lines that some mazes have between all of their cells."""
    level = quantile(
        at_pixels(dilated(darkness, disc(WALL_SLACK * pitch)), along_gates(gates)).min(axis=0), 0.3
    )
    return round(level) * drawn(gates, 2 * WALL_SLACK * pitch, darkness.shape[::-1])


def _signs(darkness: np.ndarray, is_floor: np.ndarray, is_sign: np.ndarray, pitch: float) -> np.ndarray:
    """The marks that stand apart from any line, and are blobs or what the network takes for signs."""
    marks = is_floor & (darkness > FAINTEST)
    is_thick = cv2.morphologyEx(marks, cv2.MORPH_OPEN, disc(BLOB * pitch))
    pieces, spans = spans_of(dilated(marks, square(SIGN_GAP * pitch)))
    pieces *= marks
    is_blob = shares_of(pieces, is_thick * (spans < LARGEST_BLOB * pitch)[pieces]) > LIKELY
    return (is_blob | (shares_of(pieces, is_sign) > LIKELY))[pieces]
