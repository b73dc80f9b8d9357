"""Follow the line that a child drew: it gets through, stops short, or crosses a wall."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Verdict
from livemaze.solving.search import search_steps
from livemaze.vision.ink import DRAWN_ON
from livemaze.solving.plan import OPEN, lanes_along
from livemaze.vision.raster import (
    as_mask,
    at_pixels,
    disc,
    distances,
    labelled,
    quantile,
)
from livemaze.vision.reading import Reading

LINE, SURE_LINE = 0.25, 0.5  # probabilities; a sure one counts though it half passes for a wall
FAINTEST = 0.07  # of the walls' contrast
FAINT, PLAIN = 0.35, 0.7  # of the line's own usual contrast
WALL_LIKE = 0.06  # the share of a line that passes for wall, from which it may seem to cross itself
HALO_PX = 1.5  # round a wall, where its own blur is
LANES = np.linspace(-0.33, 0.33, 13)  # corridor widths; a line nearer the tip of a wall only grazes it
ASLANT = np.abs(np.subtract.outer(LANES, LANES)) < 0.12  # the lanes that a line may move to, in a pixel
# In pitches:
LINE_REACH = 1.0  # how far from its end a line reaches, so that the pencil may be lifted for twice that
NEARLY = 0.2  # a line that stops so near a wall, and goes on beyond it, may have crossed
STRAY_LINE = 1.6  # the most line that may be left unexplained


class DrawnLine(NamedTuple):
    status: Verdict
    at: np.ndarray  # where it stops, or first crosses
    node: int  # the place there, on the near side


def follow_line(reading: Reading) -> DrawnLine | None:
    plan, floor = reading.plan, reading.floor
    line = _drawn(reading)
    if not (line & floor.body).any():
        return None
    points = np.argwhere(line & floor.body & (floor.room > 1))[:, ::-1]
    if reading.outcome.status != "solved" or not len(points):
        return DrawnLine("unclear", np.argwhere(line)[0, ::-1].astype(float), 0)
    owners = _nearest_nodes(reading, points)
    ink = np.bincount(owners, minlength=len(plan.nodes))
    start, goal = (end.node for end in reading.ends)
    parts = _joined_up(reading, ink > 0)
    if not ink[parts == parts[start]].any():  # some children begin at the goal
        start, goal = goal, start
    is_reached = (parts == parts[start]) & (ink > 0)
    if not is_reached.any():
        return DrawnLine("unclear", points[0].astype(float), reading.ends[0].node)

    graph = plan.graph(reading.outcome.is_open & plan.links_on(parts == parts[start]))
    steps = search_steps(graph, start, int(parts.argmax()) if parts.max() != parts[start] else goal, "bfs")[0]
    depth = np.zeros(len(plan.nodes))
    for parent, node in steps.tolist():
        depth[node] = depth[parent] + 1
    reached, walls = np.flatnonzero(is_reached), _walls_between(reading, line, ink > 0)
    crossings = [
        (xy, reached[distances(plan.nodes[reached], xy).argmin()])
        for xy in _crossings(reading, line, walls, HALO_PX + 0.5)
    ]
    crossings = [(xy, node) for xy, node in crossings if distances(plan.nodes[node], xy) < floor.pitch]
    if crossings:
        xy, node = min(crossings, key=lambda each: depth[each[1]])
        is_own_wall = (floor.room[floor.ink.line > 0] == 0).sum() > WALL_LIKE * floor.ink.line.sum()
        return DrawnLine("unclear" if is_own_wall else "crosses_wall", xy, int(node))
    if parts[goal] == parts[start]:
        if len(near := _crossings(reading, line, walls, NEARLY * floor.pitch)):
            return DrawnLine("unclear", near[0], int(distances(plan.nodes, near[0]).argmin()))
        return DrawnLine("finished", plan.nodes[goal], goal)
    last = int(reached[depth[reached].argmax()])
    left_over = ink[~is_reached].sum() / np.median(ink[is_reached]) / _nodes_per_pitch(reading)
    return DrawnLine("unclear" if left_over > STRAY_LINE else "unfinished", plan.nodes[last], last)


def _drawn(reading: Reading) -> np.ndarray:
    """The network says roughly where a line is. Its thin strokes on the floor are taken from the picture."""
    floor, pitch = reading.floor, reading.floor.pitch
    is_likely = (reading.layers.line > DRAWN_ON) & (floor.body > 0)
    if np.count_nonzero(is_likely) < pitch:
        return np.zeros_like(floor.body)
    ink, odd = floor.ink.at(np.indices(floor.body.shape[::-1], np.float32).T)
    strength = cv2.GaussianBlur((ink.clip(0) + odd).astype(np.float32), (3, 3), 0.6)
    strokes = cv2.morphologyEx(strength, cv2.MORPH_TOPHAT, disc(pitch / 2))
    is_floor = ((floor.room > HALO_PX) | (reading.layers.line > SURE_LINE)) & (reading.layers.sign < 0.7)
    usual = quantile(strokes[is_floor & is_likely], 0.7)
    # A wall's own blur looks like a faint stroke, so beside one the network must see a line too.
    is_plausible = (floor.room > pitch / 4) | (cv2.dilate(reading.layers.line, disc(3)) > LINE / 2)
    is_stroke = is_floor & (strokes > np.maximum(FAINTEST, np.where(is_plausible, FAINT, PLAIN) * usual))
    pieces = labelled(cv2.dilate(as_mask(is_stroke), disc(0.7 * pitch)))  # across walls and lifts
    is_line = np.bincount(pieces.ravel(), (reading.layers.line > LINE).ravel()) > pitch
    return as_mask(is_line[pieces] & is_stroke)


def _nodes_per_pitch(reading: Reading) -> float:
    plan = reading.plan
    return reading.floor.pitch / float(np.median(distances(*plan.nodes[plan.links[plan.is_open].T])))


def _nearest_nodes(reading: Reading, points: np.ndarray) -> np.ndarray:
    nodes, seeds = reading.plan.nodes, np.ones_like(reading.floor.body)
    inner = np.delete(np.arange(len(nodes)), reading.plan.mouths)
    seeds[*np.rint(nodes[inner]).astype(int).clip(0, np.subtract(seeds.shape[::-1], 1)).T[::-1]] = 0
    labels = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)[1]
    numbers = np.zeros(labels.max() + 1, int)
    numbers[at_pixels(labels, nodes[inner])] = inner
    return numbers[at_pixels(labels, points)]


def _joined_up(reading: Reading, is_visited: np.ndarray) -> np.ndarray:
    """The parts that the line falls into, once small gaps along the corridors are closed."""
    plan, is_open, is_near = reading.plan, reading.outcome.is_open, is_visited.copy()
    for _ in range(round(LINE_REACH * _nodes_per_pitch(reading))):
        is_near[plan.links[is_open & is_near[plan.links].any(axis=1)]] = True
    return plan.parts(is_open & plan.links_on(is_near))


def _walls_between(reading: Reading, line: np.ndarray, is_inked: np.ndarray) -> np.ndarray:
    """The closed steps that have the line at both ends, which does not go round from one to the other."""
    plan, floor = reading.plan, reading.floor

    steps, lanes = plan.nodes[plan.links], LANES * floor.corridor
    # A line that also goes round the wall has at most grazed it.
    is_followed = reading.outcome.is_open & is_inked[plan.links].any(axis=1)
    is_followed[is_followed] = at_pixels(line, lanes_along(steps[is_followed], 1.5 * lanes, 0.36)).any(
        axis=(0, 1)
    )
    is_apart = np.ptp(plan.parts(is_followed)[plan.links], axis=1) > 0
    is_closed = ~reading.outcome.is_open & ((plan.risk if plan.lattice else plan.wall) > OPEN)
    return steps[is_inked[plan.links].all(axis=1) & is_closed & is_apart]


def _crossings(reading: Reading, line: np.ndarray, steps: np.ndarray, reach_px: float) -> np.ndarray:
    """The middles of those steps along which the line runs up to the wall from both sides."""
    floor = reading.floor
    passable = (line > 0) | (reading.layers.line > LINE) | (floor.room <= reach_px)
    reached = np.ones((len(LANES), len(steps)), bool)
    for row in at_pixels(passable, lanes_along(steps, LANES * floor.corridor, 0.2)):
        reached = row & (ASLANT @ reached)
    return steps[reached.any(axis=0)].mean(axis=1)
