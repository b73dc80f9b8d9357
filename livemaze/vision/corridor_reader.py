"""Read a maze of any shape by the middle lines of its corridors."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.drawing import PEN_GAP, Drawing
from livemaze.vision.enclosure import find_centre, find_inside, find_mouths, outline_of
from livemaze.vision.ink import FIRM, PRESENT, WALL
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.probes import SAMPLE_SPACING_PX, Probes
from livemaze.vision.raster import as_mask, clearance, disc, distances, filled, sample, square
from livemaze.vision.view import View

SAMPLES_ACROSS = 6  # a corridor, on the coarse grid that is thinned
SKIRT = 0.62  # share of a wall's darkness below which ink beside it is blur
# In corridor widths:
TIGHT = 0.45  # a gap this wide is a wall, unless there is no other way
ACROSS_WALL = (0.5, 3.0)  # how far apart two nodes are that face each other
LANE_LENGTH, LANE_SPREAD = 0.35, 0.25  # either side of a link's middle
THIN = 0.6  # the most thickness of a wall that is no block
INTO_CORNER = 0.4  # pitches


def read_corridors(view: View, drawing: Drawing, finely: bool = False) -> Plan | None:
    """With `finely`, no neck in a corridor is lost between two samples, at four times the cost."""
    width, walls = drawing.ink.corridor, _without_skirts(drawing.walls)
    step = max(1, int(width / SAMPLES_ACROSS / (1 + finely)))
    inked = as_mask(walls > PRESENT)
    room = clearance(inked)[::step, ::step]
    # Neighbours on the coarse grid must both be so far from ink that no wall fits between them.
    roomy = as_mask(room > max(PEN_GAP / 2 * width, 0.75 * step + 0.4))
    structure = cv2.dilate(drawing.structure, square(step + 1))[::step, ::step]
    if not structure.any():
        return None
    inside = find_inside(structure, roomy, width / step, view.is_convex)
    middle = _middle_lines(roomy & inside, least_area=0.5 * (width / step) ** 2)
    if np.count_nonzero(middle) < 4 * SAMPLES_ACROSS:
        return None

    nodes = np.argwhere(middle)[:, ::-1] * float(step)
    steps = _steps_along(middle)
    # A pale stretch of a hairline passes for blur, but blur is seldom so dark in the middle of a corridor.
    raw = sample(drawing.walls, nodes)
    shade = np.maximum(sample(cv2.dilate(walls, square(step)), nodes), raw * (raw > SURELY_OPEN * WALL))
    shade = shade[steps].max(axis=1)
    crossings, crossed = _crossings(middle, room <= step, nodes, walls, width)
    # A rectangle has no bays, so there even a pocket that a door leads into counts.
    stretches = find_mouths(inside, roomy, least_area=(width / step) ** 2 if view.four_sided else np.inf)
    mouths = [mouth[room[mouth[:, 1], mouth[:, 0]].argmax()] for mouth in stretches]
    doors = np.array([xy * step for xy in mouths if 2 * room[xy[1], xy[0]] + step > TIGHT * width]).reshape(
        -1, 2
    )
    doorways = [(nearest_in_sight(nodes, door, inked), len(nodes) + i) for i, door in enumerate(doors)]
    nodes = np.concatenate([nodes, doors])
    links = np.concatenate([steps, crossings, np.reshape(doorways, (-1, 2))]).astype(int)
    is_tight = (2 * room[middle] < TIGHT * width)[steps].any(axis=1)
    outline = outline_of(cv2.dilate(inside, disc(3)))
    centre = find_centre(outline, room * inside, width)
    # The negative of a block maze looks like a closed rectangle too, with its outer wall for a corridor.
    has_corners = view.four_sided and not view.light_ink and drawing.ink.thickness < THIN * width
    return Plan(
        nodes=nodes,
        links=links,
        darkness=np.concatenate([shade, crossed, np.zeros(len(doors))]) / np.float32(WALL),
        probes=_probes(nodes[links], width),
        narrow=np.pad(is_tight, (0, len(links) - len(steps))),
        doorways=np.arange(len(links) - len(doors), len(links)),
        outline=outline * float(step),
        pitch=drawing.ink.pitch,
        corridor=width,
        centre=None if centre is None else centre * step,
        corners=_corners(outline * step, inked, drawing.ink.pitch) if has_corners else None,
        compartments=_compartments(drawing.walls, outline * step, nodes),
    )


def nearest_in_sight(nodes: np.ndarray, point: np.ndarray, inked: np.ndarray) -> int:
    """The nearest node that the least ink separates from the point."""
    gaps = distances(nodes, point)
    near = np.argpartition(gaps, min(8 * SAMPLES_ACROSS, len(gaps) - 1))[: 8 * SAMPLES_ACROSS]
    near = near[np.lexsort((near, gaps[near]))]
    lines = np.linspace(point, nodes[near], int(gaps[near[-1]]) + 2)
    entered = (np.diff(sample(inked, lines).astype(np.int8), axis=0) > 0).sum(axis=0)
    return int(near[entered.argmin()])


def _without_skirts(walls: np.ndarray) -> np.ndarray:
    """Blur makes walls wider than they are, and would close the necks of a fine maze."""
    crests = cv2.min(cv2.dilate(walls, square(5)), WALL)
    return walls * (walls >= cv2.convertScaleAbs(crests, alpha=SKIRT))


def _middle_lines(passable: np.ndarray, least_area: float) -> np.ndarray:
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(passable)
    is_large = as_mask(boxes[:, cv2.CC_STAT_AREA] > least_area).take(np.asarray(parts, np.int32))
    return cv2.ximgproc.thinning((passable & is_large) * 255) > 0


def _steps_along(middle: np.ndarray) -> np.ndarray:
    rows, columns = np.nonzero(middle)
    own = np.arange(len(rows))
    numbers = np.full(np.add(middle.shape, 2), -1, np.int32)
    numbers[rows + 1, columns + 1] = own
    pairs = [(own, numbers[rows + 1 + dy, columns + 1 + dx]) for dy, dx in ((0, 1), (1, -1), (1, 0), (1, 1))]
    links = np.hstack(pairs).T.astype(int)
    return links[links[:, 1] >= 0]


def _crossings(
    middle: np.ndarray, at_wall: np.ndarray, nodes: np.ndarray, walls: np.ndarray, width: float
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of nodes that face each other across a wall, and that wall's strength."""
    _, owners = cv2.distanceTransformWithLabels(
        as_mask(~middle), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    pairs = []
    for own, wall in ((owners - 1, at_wall), (owners.T - 1, at_wall.T)):
        meet = (own[1:] != own[:-1]) & wall[1:]
        pairs.append(np.sort([own[1:][meet], own[:-1][meet]], axis=0).astype(np.int64))
    first, second = np.hstack(pairs)
    links = np.column_stack(np.divmod(np.unique(first * len(nodes) + second), len(nodes)))
    lengths = distances(nodes[links[:, 0]], nodes[links[:, 1]]) / width
    links = links[(lengths > ACROSS_WALL[0]) & (lengths < ACROSS_WALL[1])]
    over = np.linspace(
        nodes[links[:, 0]], nodes[links[:, 1]], int(ACROSS_WALL[1] * width / SAMPLE_SPACING_PX)
    )
    meets_ink = sample(walls, over).max(axis=0) > PRESENT
    # A wall is as strong as the palest way through it for something as wide as a tight gap.
    thickened = cv2.dilate(walls, disc(TIGHT * width))
    return links[meets_ink], sample(thickened, over[::2, meets_ink]).max(axis=0)


def _compartments(walls: np.ndarray, outline: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    paper = as_mask(walls < FIRM) & filled(walls.shape, outline, 1)
    x, y = nodes.astype(int).T
    return cv2.connectedComponents(paper, connectivity=4)[1][y, x]


def _probes(ends: np.ndarray, width: float) -> Probes:
    half = (ends[:, 1] - ends[:, 0]) / 2
    lengths = np.hypot(half[:, :1], half[:, 1:]).clip(1e-6)
    along, across = np.minimum(1, LANE_LENGTH * width / lengths), LANE_SPREAD * width / lengths
    return Probes(ends[:, 0] + half, half * along, half[:, ::-1] * [-1, 1] * across)


def _corners(outline: np.ndarray, inked: np.ndarray, pitch: float) -> np.ndarray | None:
    """None if they are solid ink: the rectangle is then a panel that a shaped maze stands on."""
    diagonal, inwards = outline.sum(axis=1), INTO_CORNER * pitch * np.array([[1], [-1]])
    corners = outline[[diagonal.argmin(), diagonal.argmax()]] + inwards
    is_solid = sample(inked, np.linspace(corners, corners + inwards, SAMPLES_ACROSS)).all()
    return None if is_solid else corners
