"""Follow the line that a child drew: it gets through, stops short, or crosses a wall."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Verdict
from livemaze.search import search_steps
from livemaze.vision.plan import OPEN, points_along
from livemaze.vision.raster import (
    as_mask,
    at_pixels,
    disc,
    distances,
    normals,
    quantile,
    sample,
)
from livemaze.vision.reading import Reading

LINE = 0.25  # the probability
FAINTEST = 0.07  # of the walls' contrast
HALO_PX = 1.5  # round a wall, where its own blur is
LANES = np.linspace(-0.33, 0.33, 7)  # corridor widths; a line nearer the tip of a wall only grazes it
# In pitches:
LIFT = 1.0  # how far from its end a line reaches, so that the pencil may be lifted for twice that
INTO_CORRIDOR = 0.14  # how far a line must go on beyond a wall, to have crossed it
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
    reached = np.flatnonzero(is_reached)
    crossings = [
        (xy, reached[distances(plan.nodes[reached], xy).argmin()])
        for xy in _crossings(reading, line, ink > 0)
    ]
    crossings = [(xy, node) for xy, node in crossings if distances(plan.nodes[node], xy) < floor.pitch]
    if crossings:
        xy, node = min(crossings, key=lambda each: depth[each[1]])
        return DrawnLine("crosses_wall", xy, int(node))
    if parts[goal] == parts[start]:
        return DrawnLine("finished", plan.nodes[goal], goal)
    last = int(reached[depth[reached].argmax()])
    left_over = ink[~is_reached].sum() / np.median(ink[is_reached]) / _nodes_per_pitch(reading)
    return DrawnLine("unclear" if left_over > STRAY_LINE else "unfinished", plan.nodes[last], last)


def _drawn(reading: Reading) -> np.ndarray:
    """The network says roughly where a line is. Its thin strokes on the floor are taken from the picture."""
    floor, pitch = reading.floor, reading.floor.pitch
    if not floor.ink.line.any():
        return floor.ink.line
    ink, odd = floor.ink.at(np.indices(floor.body.shape[::-1], np.float32).T)
    strength = cv2.GaussianBlur((ink.clip(0) + odd).astype(np.float32), (3, 3), 0.6)
    strokes = cv2.morphologyEx(strength, cv2.MORPH_TOPHAT, disc(pitch / 2))
    is_floor = (floor.room > HALO_PX) & (reading.layers.sign < 0.7)
    is_stroke = is_floor & (
        strokes > max(FAINTEST, 0.35 * quantile(strokes[is_floor & (floor.ink.line > 0)], 0.7))
    )
    count, pieces = cv2.connectedComponents(cv2.dilate(as_mask(is_stroke), disc(0.7 * pitch)))
    is_line = np.bincount(pieces.ravel(), (reading.layers.line > LINE).ravel(), count) > pitch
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
    for _ in range(max(1, round(LIFT * _nodes_per_pitch(reading)))):
        is_near[plan.links[is_open & is_near[plan.links].any(axis=1)]] = True
    return plan.parts(is_open & plan.links_on(is_near))


def _crossings(reading: Reading, line: np.ndarray, is_inked: np.ndarray) -> np.ndarray:
    """The middles of the closed steps along which the line runs up to the wall from both sides."""
    plan, floor = reading.plan, reading.floor
    steps = plan.nodes[
        plan.links[is_inked[plan.links].all(axis=1) & ~reading.outcome.is_open & (plan.wall > OPEN)]
    ]
    ahead = steps[:, 1] - steps[:, 0]
    aside = normals(ahead) * floor.corridor
    points = points_along(steps + np.multiply.outer(LANES, aside)[:, :, None])
    order, walls = np.arange(len(points))[:, None, None], sample(floor.wall, points)
    is_wall = walls > np.maximum(OPEN, walls.max(axis=0) / 2)
    first, last = is_wall.argmax(axis=0), len(points) - 1 - is_wall[::-1].argmax(axis=0)
    step_px = np.hypot(*ahead.T) / (len(points) - 1)
    is_line, meets = at_pixels(cv2.dilate(line, disc(floor.pitch / 5)), points) > 0, is_wall.any(axis=0)
    for beyond in (first - order, order - last):
        is_beside = (beyond * step_px > HALO_PX) & (beyond * step_px < HALO_PX + INTO_CORRIDOR * floor.pitch)
        meets &= is_beside.any(axis=0) & (is_line | ~is_beside).all(axis=0)
    return steps[meets.any(axis=0)].mean(axis=1)
