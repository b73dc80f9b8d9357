"""The places on a plan that could be ends: its doors, its signs, its centre and its corners."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances, lanes_along, quantile
from livemaze.solving.ends import SAYS, End, Kind, Landmarks
from livemaze.solving.plan import OPEN, Plan
from livemaze.vision.floor import Floor
from livemaze.vision.ink import SHADE, UNLIKE_FLOOR
from livemaze.vision.raster import as_mask, at_pixels, clearance, most_along, outlines_of, sample, square
from livemaze.vision.signs import Sign

POCKET, CHAMBER = 0.05, 0.2  # of the maze: a gap into less is no door; and not surely one
MARK, BARRED = 0.36, 0.5  # of the walls' contrast
DOOR_LANES = np.linspace(-0.25, 0.25, 3)  # corridor widths from the middle of a door
RECTANGLE = 0.88  # the least share of its bounding box that one fills
CENTRAL = 0.07  # of the maze's side
OUT_OF_ROUND = 0.058  # of the radius: how far a round outline strays from an ellipse
# In pitches:
ONE_PLACE = 0.8  # gaps whose corridors meet within this are one opening, and signs so close are one sign
IN_DOORWAY = 0.2  # how far inside a point may be, to stand for the opening rather than its cell
BESIDE = 1.3  # how far from a door or the wall a sign may stand; a large one, as far as it is wide
HUB = 0.72  # the least radius of a room, walls included
RINGS = 4  # how far from the middle of a round maze its walls show where the hub is


def find_landmarks(plan: Plan, floor: Floor, signs: list[Sign]) -> Landmarks:
    sure_doors = _doors(plan, floor, plan.is_open & ~plan.narrow, CHAMBER)
    possible_doors = _doors(
        plan, floor, plan.may_be_open & ~plan.hidden & (~plan.narrow | bool(plan.lattice)), POCKET
    )
    sure_doors = [door for door in _unbarred(plan, floor, sure_doors) if not _may_be_hidden(floor, door.xy)]
    gap_count, possible_doors = len(possible_doors), _unbarred(plan, floor, possible_doors)
    inner_count = sum(each.is_sure and floor.depth_of(each.xy) > 0 for each in signs)
    # A speck is no sign, but where a sign lacks its fellow, it may be that.
    if not (inner_count and len(possible_doors) == 1) and (inner_count, len(possible_doors)) != (1, 0):
        signs = [sign for sign in signs if not sign.is_speck]
    sure = _with_signs(plan, floor, sure_doors, [sign for sign in signs if sign.is_sure])
    low, extent = floor.outline.min(axis=0), np.ptp(floor.outline, axis=0)
    around = outlines_of(as_mask(clearance(floor.body) < floor.pitch / 2))[0]
    # On a ground that is unlike the floor, a door may not show.
    is_closed = (
        area(floor.outline) > RECTANGLE * extent.prod()
        and quantile(np.hypot(*floor.ink.at(around)), 0.5) < MARK
    )
    is_left_by_line = not sure and at_pixels(floor.ink.line, floor.outline).any()  # so it has a door
    return Landmarks(
        sure=sure,
        possible=_with_signs(plan, floor, possible_doors, signs),
        top_left=low,
        pitch=floor.pitch,
        corners=[_corner(plan, floor, xy) for xy in low + UNIT_SQUARE[::2] * extent if is_closed],
        centre=_centre(plan, floor),
        is_all_seen=not plan.hidden.any(),
        is_bare=len(sure) < 2
        and gap_count < 2
        and not is_left_by_line
        and not _has_stray_marks(plan, floor, around, sure),
    )


def snap(plan: Plan, floor: Floor, xy: np.ndarray) -> int:
    """The node of the corridor that a point lies in, or of the nearest."""
    gaps = distances(plan.nodes, xy)
    entered = np.isin(plan.mouths, plan.links[plan.is_open]) & (floor.depth_of(xy) < IN_DOORWAY)
    gaps[plan.mouths[~entered]] = np.inf
    if plan.lattice:
        return int(gaps.argmin())
    gaps[~_in_main_parts(plan, POCKET)] += floor.pitch / 2
    nearest = gaps.argsort()[:24]
    sights = np.stack(np.broadcast_arrays(xy, plan.nodes[nearest]), axis=1)
    is_behind_wall = most_along(floor.wall, sights) > 0.5
    is_tight = at_pixels(floor.room, plan.nodes[nearest]) < floor.corridor / 4
    return int(nearest[(gaps[nearest] + floor.pitch * (is_behind_wall + is_tight / 2)).argmin()])


def _in_main_parts(plan: Plan, least_share: float) -> np.ndarray:
    sizes = np.bincount(plan.pieces)
    return sizes[plan.pieces] > least_share * sizes.max()


def _doors(plan: Plan, floor: Floor, is_open: np.ndarray, least_share: float) -> list[End]:
    """A wide opening, or one round a corner, counts once."""
    mouths = plan.mouths[np.isin(plan.mouths, plan.links[is_open])]
    # A dent in the outline looks like a door, but leads nowhere. On a lattice, that is one sealed cell.
    mouths = mouths[_in_main_parts(plan, 2.5 / len(plan.nodes) if plan.lattice else least_share)[mouths]]
    is_near = np.zeros(len(plan.nodes), bool)
    for mouth in mouths:
        is_near |= distances(plan.nodes, plan.nodes[mouth]) < ONE_PLACE * floor.pitch
    groups, doors = plan.parts(is_open & plan.links_on(is_near))[mouths], []
    for group in sorted(set(groups.tolist())):
        own = mouths[groups == group]
        middle = own[
            (
                distances(plan.nodes[own], plan.nodes[own].mean(axis=0))
                + floor.pitch * sample(floor.wall, plan.nodes[own])
            ).argmin()
        ]
        doors.append(End(plan.nodes[middle], int(middle), Kind.DOOR))
    return doors


def _unbarred(plan: Plan, floor: Floor, doors: list[End]) -> list[End]:
    """Without those that have ink right across them. Of only two, a dark ground beyond bars neither."""

    def ink_across(xy: np.ndarray) -> float:
        step = xy + np.outer([0.15, -0.3], floor.inwards(xy) * floor.pitch)
        points = lanes_along(step[None], DOOR_LANES * floor.corridor)[:, :, 0]
        ink = floor.ink.at(points)[0] * (sample(floor.ink.drawn_on, points) == 0)
        return (ink.max(axis=0) - (len(doors) <= 2) * ink[-1].clip(0)).min()

    if plan.lattice and plan.lattice.as_blocks:  # a stroke is no block, but may be the axis of a plot
        return doors
    return [door for door in doors if ink_across(door.xy) < BARRED]


def _may_be_hidden(floor: Floor, xy: np.ndarray) -> bool:
    """Whether a glint or a scrap lies there, which may hide the wall."""
    if at_pixels(floor.layers.covered, xy) > OPEN:
        return True
    shades, _ = floor.ink.at(xy + floor.pitch / 8 * (np.indices((13, 13)).T.reshape(-1, 2) - 6))
    return int(np.count_nonzero(shades < min(0, quantile(shades, 0.25)) - SHADE)) > 2


def _with_signs(plan: Plan, floor: Floor, doors: list[End], signs: list[Sign]) -> list[End]:
    """The doors, and a place for each sign. Signs that stand together, or by one door, are one place."""
    places = doors.copy()
    for sign in sorted(signs, key=lambda each: -floor.depth_of(each.xy)):
        is_inside = floor.depth_of(sign.xy) > IN_DOORWAY
        if sign.is_aside and not is_inside:
            continue
        reach = ONE_PLACE * floor.pitch if is_inside else max(BESIDE * floor.pitch, 1.5 * sign.width)
        gaps = [float(distances(end.xy, sign.xy)) if is_inside else sign.gap_to(end.xy) for end in places]
        node = snap(
            plan,
            floor,
            sign.xy if is_inside else floor.outline[distances(floor.outline, sign.xy).argmin()].astype(float),
        )
        own = End(sign.xy, node, Kind.SIGN, sign.lead, sign.colour, sign.width)
        if gaps and min(gaps) < reach:
            end = places[number := int(np.argmin(gaps))]
            kind = Kind.MARKED_DOOR if end.kind == Kind.DOOR else end.kind
            merged = own if is_inside and end.kind == Kind.DOOR else end
            places[number] = merged._replace(kind=kind, lead=end.lead + sign.lead)
        elif is_inside:
            places.append(own)
        elif sign.gap_to(floor.outline) < reach * (0.7 if abs(sign.lead) > SAYS else 0.3):
            places.append(End(plan.nodes[node], node, Kind.SIGN_OUTSIDE, sign.lead, sign.colour))
    return places


def _has_stray_marks(plan: Plan, floor: Floor, around: np.ndarray, places: list[End]) -> bool:
    """Whether the view shows anything in the corridors or by the wall that may be an end."""
    inner = np.delete(plan.nodes, plan.mouths, axis=0)
    inner = inner[at_pixels(floor.room, inner) > floor.corridor / 3]
    marked = []
    for points in (inner, around):
        ink, odd = (each.mean(axis=0) for each in floor.ink.at(points + UNIT_SQUARE[:, None] * 2 - 1))
        is_known = at_pixels(cv2.dilate(floor.ink.line, square(5)), points) > 0
        for end in places:
            is_known |= distances(points, end.xy) < 2 * BESIDE * floor.pitch
        marked.append((np.hypot(ink, odd) > MARK) & ~is_known)
    # Along the outside, what runs on and on is a mat, a frame or the paper's edge.
    along = np.ones((round(8 * floor.pitch), 1))
    long = cv2.dilate(as_mask(cv2.blur(marked[1].astype(np.float32), along.shape[::-1]) > 0.5), along)
    tints = floor.ink.at(outlines_of(cv2.erode(floor.body, square(3)))[0])[
        1
    ]  # a bar across a door passes for wall
    is_tinted = (not places) & (tints > UNLIKE_FLOOR + quantile(tints, 0.9))
    return bool(marked[0].any() or max(is_tinted.sum(), (marked[1] > long.ravel()).sum()) > floor.pitch / 4)


def _corner(plan: Plan, floor: Floor, xy: np.ndarray) -> End:
    is_roomy = (at_pixels(floor.room, plan.nodes) > floor.corridor / 4) | bool(plan.lattice)
    is_roomy[plan.mouths] = False
    node = int(np.where(is_roomy, np.abs(plan.nodes - xy).sum(axis=1), np.inf).argmin())
    return End(plan.nodes[node], node, Kind.CORNER)


def _centre(plan: Plan, floor: Floor) -> End | None:
    """A room in the middle, or the hub of a round maze."""
    middle, axes, degrees = cv2.fitEllipse(floor.outline)
    offsets = (floor.outline - middle) @ [1, 1j] * np.exp(-1j * np.radians(degrees))
    radii = 2 * np.hypot(offsets.real / axes[0], offsets.imag / axes[1])
    is_round = quantile(np.abs(radii - 1), 0.9) < OUT_OF_ROUND
    gaps = distances(plan.nodes, np.array(middle))
    near = np.flatnonzero(gaps < max(CENTRAL * max(axes), 0.75 * floor.pitch))
    if not near.size:
        return None
    rooms = at_pixels(floor.room, plan.nodes[near])
    radius = at_pixels(floor.room, np.array(middle)) if plan.lattice else rooms.max()
    elsewhere = at_pixels(floor.room, plan.nodes[gaps > 2 * radius]).max(initial=0)
    if radius + (floor.pitch - floor.corridor) / 2 > HUB * floor.pitch and radius > 1.25 * elsewhere:
        node = gaps.argmin() if plan.lattice else near[rooms.argmax()]
    elif is_round:
        near = np.flatnonzero(gaps < 2 * CENTRAL * max(axes))  # seen aslant, the hub lies off the middle
        near = near[at_pixels(floor.room, plan.nodes[near]) > min(floor.corridor / 4, rooms.max() / 2)]
        node = near[_ringed(floor, plan.nodes[near], np.array(middle)).argmax()]
    else:
        return None
    return End(plan.nodes[node], int(node), Kind.CENTRE)


def _ringed(floor: Floor, places: np.ndarray, middle: np.ndarray) -> np.ndarray:
    """For each place, how well the walls near the middle run round it, or straight away from it."""
    slopes = np.dstack([cv2.Sobel(floor.wall, -1, dx, 1 - dx) for dx in (1, 0)]) @ [1, 1j]
    edges = np.argwhere(np.abs(slopes) > 1)[:, ::-1]
    edges = edges[distances(edges, middle) < RINGS * floor.pitch][::3]
    angles = np.angle((edges - places[:, None]) @ [1, 1j]) - np.angle(at_pixels(slopes, edges))
    return np.cos(4 * angles).sum(axis=1)
