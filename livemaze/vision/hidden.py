"""Parts of a maze that were not seen. A wall under a finger or a glare looks like an opening."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.graph import components
from livemaze.vision import reasons
from livemaze.vision.drawing import PRESENT, Drawing
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import as_mask, clearance, filled, halve, quantile, sample, square, to_grey
from livemaze.vision.view import View

BLANK = 1.15  # pitches from any wall
LEAST_CELLS = 60  # a smaller maze may well be sparse
MOST_BLANKS = 2  # with more, open floor is the maze's style
MOST_ROOM_DOORS = 4
OTHER_PAPER = 1.15  # the ratio of brightness between a blank and the paper round it
GLINT = 1.25  # the same, for a reflection on the outer wall


def with_hidden_parts(plan: Plan, view: View, drawing: Drawing) -> Plan:
    """The plan with every link that cannot be seen marked as such."""
    covered = sample(drawing.covered, plan.probes.centres) > 0
    washed_out = _in_blanks(plan, drawing)
    if not view.light_ink:
        for door in plan.doorways[plan.darkness[plan.doorways] <= SURELY_OPEN]:
            washed_out[door] |= _glints(view, plan.probes.centres[door], plan.pitch)
    return replace(
        plan,
        darkness=np.where(covered | washed_out, np.nan, plan.darkness),
        hidden_by=reasons.COVERED if covered.any() else reasons.GLARE,
    )


def _in_blanks(plan: Plan, drawing: Drawing) -> np.ndarray:
    hidden = np.zeros(len(plan.links), bool)
    if plan.cell_count < LEAST_CELLS:
        return hidden
    inked = as_mask(halve(drawing.walls) > PRESENT // 2)
    cores = as_mask(clearance(inked) > BLANK * plan.pitch / 2) & filled(inked.shape, plan.outline / 2)
    if not cores.any():
        return hidden
    count, labels = cv2.connectedComponents(cv2.dilate(cores, square(plan.pitch / 2)))
    for number in range(1, count) if count - 1 <= MOST_BLANKS else ():
        gaps = sample(clearance(cores & as_mask(labels == number)), plan.nodes / 2) * 2 / plan.pitch
        within = (gaps < BLANK - 0.2)[plan.links]
        paper = sample(drawing.ink.paper, plan.nodes)
        ratio = quantile(paper[gaps < 0.5], 0.5, 1) / max(1, quantile(paper[(gaps > 2) & (gaps < 4)], 0.5, 1))
        if not 1 / OTHER_PAPER < ratio < OTHER_PAPER or _ways_out(plan, gaps) > MOST_ROOM_DOORS:
            hidden |= within.any(axis=1)
    return hidden


def _ways_out(plan: Plan, gaps: np.ndarray) -> int:
    """The separate corridors that lead away from a blank. A room has few."""
    band = (gaps > BLANK + 0.3) & (gaps < BLANK + 1.6)
    steps = plan.links[plan.darkness <= SURELY_OPEN]
    parts = components(len(gaps), steps[band[steps].all(axis=1)])
    leaving = steps[band[steps].any(axis=1) & (gaps[steps].min(axis=1) <= BLANK + 0.3)]
    return len(np.unique(parts[leaving[band[leaving]]]))


def _glints(view: View, xy: np.ndarray, pitch: float) -> bool:
    near, around = (
        to_grey(cv2.getRectSubPix(view.image, (int(side * pitch),) * 2, xy.tolist())) for side in (1.5, 5)
    )
    return quantile(near, 0.97) > GLINT * quantile(around, 0.8)
