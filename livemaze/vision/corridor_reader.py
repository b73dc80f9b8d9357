"""Read a maze of any shape by the middle lines of its corridors."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.drawing import FIRM, PRESENT, Drawing
from livemaze.vision.ink import WALL
from livemaze.vision.plan import Plan
from livemaze.vision.probes import SAMPLE_SPACING_PX, Probes
from livemaze.vision.raster import as_mask, clearance, disc, distances, filled, sample, square
from livemaze.vision.view import View

SAMPLES_ACROSS = 6  # a corridor, on the coarse grid that is thinned
# In corridor widths:
PEN_GAP = 0.22  # a gap this wide is always a wall
TIGHT = 0.45  # and one this wide is, unless there is no other way
WIDEST_DOOR = 2.2
WIDEST_PORCH = 6.0  # a door too wide to keep the outside out, in a convex outline
CENTRE_ROOM = 1.3  # the least width of a room that is a goal
SKIRT = 0.62  # share of a wall's darkness below which ink beside it is blur
LEAST_SHARE = 0.05  # of the corridors, that a door leads to; the rest are bays in the outline
CORNERLESS = 0.92  # and the most that it fills of a hexagon round it
ROUND = 0.95  # the least share of its ellipse that a round maze fills


def read_corridors(view: View, drawing: Drawing, finely: bool = False) -> Plan | None:
    """With `finely`, no neck in a corridor is lost between two samples, at four times the cost."""
    width = drawing.ink.corridor
    step = max(1, int(width / SAMPLES_ACROSS / (1 + finely)))
    walls = _without_skirts(drawing.walls)
    inked = as_mask(walls > PRESENT)
    room = clearance(inked)[::step, ::step]
    structure = cv2.dilate(drawing.structure, square(step + 1))[::step, ::step]
    if not structure.any():
        return None
    inside = _enclosed(structure, WIDEST_DOOR / 2 * width / step)
    # Neighbours on the coarse grid must both be so far from ink that no wall fits between them.
    roomy = as_mask(room > max(PEN_GAP / 2 * width, 0.75 * step + 0.4))
    if view.is_convex:
        inside |= _porches(structure, inside, roomy, WIDEST_PORCH * width / step)
    passable = roomy & inside
    count, parts = cv2.connectedComponents(passable)
    areas = np.bincount(parts.ravel(), minlength=count) * (np.arange(count) > 0)
    passable &= as_mask(areas > 0.5 * (width / step) ** 2).take(parts)
    middle = cv2.ximgproc.thinning(passable * 255) > 0
    if middle.sum() < 4 * SAMPLES_ACROSS:
        return None

    nodes = np.argwhere(middle)[:, ::-1] * float(step)
    numbers = np.full(middle.shape, -1)
    numbers[middle] = np.arange(len(nodes))
    steps = _neighbours(numbers)
    crossings = _crossings(middle, room <= step, nodes, width)
    # A crossing is as dark as the palest way through for something the width of a pen gap.
    over = np.linspace(*nodes[crossings.T], int(3 * width / SAMPLE_SPACING_PX))
    meets_ink = sample(walls, over).max(axis=0) > PRESENT
    thickened = cv2.dilate(walls, disc(TIGHT * width))
    crossings, crossed = crossings[meets_ink], sample(thickened, over[::2, meets_ink]).max(axis=0)
    spacious = as_mask(areas > LEAST_SHARE * areas.sum()).take(parts)
    doors = _doors(spacious & cv2.dilate(as_mask(roomy > inside), square(3)), room, step, width)
    door_steps = [(nearest_in_sight(nodes, door, inked), len(nodes) + i) for i, door in enumerate(doors)]
    shade = sample(cv2.dilate(walls, square(step)), nodes)
    tight = 2 * room[middle] < TIGHT * width
    nodes = np.concatenate([nodes, doors])
    links = np.concatenate([steps, crossings, np.reshape(door_steps, (-1, 2))]).astype(int)

    darkness = np.concatenate([shade[steps].max(axis=1), crossed, np.zeros(len(doors))]) / np.float32(WALL)
    outline = _outline(cv2.dilate(inside, disc(3))) * float(step)
    return Plan(
        nodes=nodes,
        links=links,
        darkness=darkness,
        probes=_probes(nodes[links], width),
        narrow=np.concatenate([tight[steps].any(axis=1), np.zeros(len(links) - len(steps), bool)]),
        doorways=np.arange(len(links) - len(doors), len(links)),
        outline=outline,
        pitch=drawing.ink.pitch,
        corridor=width,
        centre=_centre(outline, room * inside, step, width),
        corners=_corners(outline, drawing.ink.pitch) if view.four_sided else None,
        compartments=_compartments(drawing.walls, outline, nodes),
    )


def _without_skirts(walls: np.ndarray) -> np.ndarray:
    """Blur makes walls wider than they are, and would close the necks of a fine maze."""
    crests = cv2.min(cv2.dilate(walls, square(5)), WALL)
    return walls * (walls >= cv2.convertScaleAbs(crests, alpha=SKIRT))


def nearest_in_sight(nodes: np.ndarray, point: np.ndarray, inked: np.ndarray) -> int:
    """The nearest node that the least ink separates from the point."""
    gaps = distances(nodes, point)
    near = np.argsort(gaps)[: 8 * SAMPLES_ACROSS]
    lines = np.linspace(point, nodes[near], int(gaps[near[-1]]) + 2)
    entered = (np.diff(sample(inked, lines).astype(np.int8), axis=0) > 0).sum(axis=0)
    return int(near[entered.argmin()])


def _enclosed(walls: np.ndarray, radius: float) -> np.ndarray:
    """What a ball too large for any door cannot touch from outside."""
    pad = int(1.1 * radius) + 2
    far = as_mask(clearance(np.pad(walls, pad), exact=True) > radius)
    cv2.floodFill(far, None, (0, 0), 2)
    untouched = as_mask(clearance(as_mask(far == 2), exact=True)[pad:-pad, pad:-pad] > radius)
    # No sliver of paper outside the outer wall may be left in, or a route could go round by it.
    return cv2.erode(filled(walls.shape, _outline(untouched | walls)), disc(3))


def _porches(walls: np.ndarray, inside: np.ndarray, roomy: np.ndarray, widest: float) -> np.ndarray:
    """Bays from which two corridors lead off. Each is one wide door, not two."""
    bays = as_mask(_enclosed(walls, widest / 2) & roomy > inside)
    count, parts = cv2.connectedComponents(roomy & inside)
    areas = np.bincount(parts.ravel()) * (np.arange(count) > 0)
    mouths = as_mask(areas > LEAST_SHARE * areas.sum()).take(parts) & cv2.dilate(bays, square(3))
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(bays, square(3)) & roomy)
    outlines = cv2.findContours(mouths, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    entered = np.bincount(
        [numbers[mouth[0, 0, 1], mouth[0, 0, 0]] for mouth in outlines] or [0], minlength=count
    )
    return as_mask((entered > 1) & (boxes[:, 2:4].max(axis=1) < widest)).take(numbers)


def _outline(mask: np.ndarray) -> np.ndarray:
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return max(outlines, key=cv2.contourArea).reshape(-1, 2)


def _neighbours(numbers: np.ndarray) -> np.ndarray:
    rows, columns = np.nonzero(numbers >= 0)
    padded, own = np.pad(numbers, 1, constant_values=-1), numbers[rows, columns]
    pairs = [(own, padded[rows + 1 + dy, columns + 1 + dx]) for dy, dx in ((0, 1), (1, -1), (1, 0), (1, 1))]
    links = np.hstack(pairs).T
    return links[links[:, 1] >= 0]


def _crossings(middle: np.ndarray, at_wall: np.ndarray, nodes: np.ndarray, width: float) -> np.ndarray:
    """Pairs of nodes that face each other across a wall."""
    _, owners = cv2.distanceTransformWithLabels(
        as_mask(~middle), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    pairs = []
    for own, wall in ((owners - 1, at_wall), (owners.T - 1, at_wall.T)):
        meet = (own[1:] != own[:-1]) & wall[1:]
        pairs.append(np.sort([own[1:][meet], own[:-1][meet]], axis=0).astype(np.int64))
    first, second = np.hstack(pairs)
    links = np.column_stack(np.divmod(np.unique(first * len(nodes) + second), len(nodes)))
    lengths = distances(*nodes[links.T])
    return links[(lengths > 0.5 * width) & (lengths < 3 * width)]


def _compartments(walls: np.ndarray, outline: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    paper = as_mask(walls < FIRM) & filled(walls.shape, outline, 1)
    x, y = nodes.astype(int).T
    return cv2.connectedComponents(paper, connectivity=4)[1][y, x]


def _doors(mouths: np.ndarray, room: np.ndarray, step: int, width: float) -> np.ndarray:
    """Where corridors reach the outside, and are too wide there for a pen gap."""
    doors = []
    for mouth in cv2.findContours(mouths, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        x, y = mouth.reshape(-1, 2).T
        widest = room[y, x].argmax()
        if 2 * room[y, x][widest] + step > TIGHT * width:
            doors.append((x[widest] * step, y[widest] * step))
    return np.array(doors, float).reshape(-1, 2)


def _probes(ends: np.ndarray, width: float) -> Probes:
    along = (ends[:, 1] - ends[:, 0]) / 2
    heading = along / np.maximum(1e-6, np.hypot(*along.T))[:, None]
    reach = np.minimum(np.hypot(*along.T), 0.35 * width)[:, None]
    return Probes(ends.mean(axis=1), heading * reach, heading[:, ::-1] * [-1, 1] * 0.25 * width)


def _centre(outline: np.ndarray, room: np.ndarray, step: int, width: float) -> np.ndarray | None:
    """The room near the middle, or the very middle of a round maze."""
    shape = cv2.moments(outline.astype(np.float32))
    middle = np.array([shape["m10"], shape["m01"]]) / max(shape["m00"], 1)
    near = np.zeros(room.shape, np.uint8)
    cv2.circle(
        near, (middle / step).round().astype(int).tolist(), int(0.15 * shape["m00"] ** 0.5 / step), 1, -1
    )
    _, widest, _, place = cv2.minMaxLoc(room, near)
    elsewhere = cv2.minMaxLoc(room, 1 - near)[1]
    is_round = _is_round(outline.astype(np.float32))
    if 2 * widest > CENTRE_ROOM * width and (is_round or widest > 1.1 * elsewhere):
        return np.array(place, float) * step
    return middle if is_round else None


def _is_round(outline: np.ndarray) -> bool:
    hull = cv2.convexHull(outline)
    if len(hull) < 7:
        return False
    ellipse = np.pi / 4 * np.prod(cv2.fitEllipse(outline)[1])
    hexagon = cv2.approxPolyN(hull, 6)
    area = cv2.contourArea(outline)
    return bool(abs(1 - area / ellipse) < 1 - ROUND and area < CORNERLESS * cv2.contourArea(hexagon))


def _corners(outline: np.ndarray, pitch: float) -> np.ndarray:
    diagonal = outline.sum(axis=1)
    return outline[[diagonal.argmin(), diagonal.argmax()]] + [[0.4 * pitch], [-0.4 * pitch]]
