"""Follow the line that a child drew: it gets through, stops short, or crosses a wall."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Verdict
from livemaze.search import search_steps
from livemaze.vision.raster import as_mask, at_pixels, disc, distances, outlines_of
from livemaze.vision.reading import Reading

# In pitches:
LIFT = 1.0  # how far from its end a line reaches, so that the pencil may be lifted for twice that
GRAZE = 0.5  # how far from a wall's tip a line may cut it
INTO_CORRIDOR = 0.2  # how far a line must go on beyond a wall, to have crossed it
STRAY_LINE = 3  # the most line that may be left unexplained


class DrawnLine(NamedTuple):
    status: Verdict
    at: np.ndarray  # where it stops, or first crosses
    node: int  # the place there, on the near side


def follow_line(reading: Reading) -> DrawnLine | None:
    plan, floor = reading.plan, reading.floor
    line = floor.ink.line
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
        (xy, reached[distances(plan.nodes[reached], xy).argmin()]) for xy in _crossings(reading, line)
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


def _crossings(reading: Reading, line: np.ndarray) -> list[np.ndarray]:
    """Where the line meets a wall, and goes on into corridors that are apart there."""
    floor, found = reading.floor, []
    is_wall = as_mask(floor.room == 0)
    reach = round(GRAZE * floor.pitch + (floor.pitch - floor.corridor) / 2)
    bridged = cv2.morphologyEx(line, cv2.MORPH_CLOSE, disc(floor.pitch - floor.corridor + 2))
    for outline in outlines_of(bridged & is_wall):
        x, y = np.rint(xy := outline.mean(axis=0)).astype(int)
        window = np.s_[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
        strokes = cv2.connectedComponents(bridged[window])[1]
        own = strokes == at_pixels(strokes, outline[0] - (window[1].start, window[0].start))
        sides = cv2.connectedComponents(1 - is_wall[window], connectivity=4)[1]
        if len(np.unique(sides[own & (floor.room[window] > INTO_CORRIDOR * floor.pitch)])) > 1:
            found.append(xy)
    return found
