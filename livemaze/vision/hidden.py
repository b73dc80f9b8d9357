"""Parts of a maze that were not seen. A wall under a finger or a glare looks like an opening."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.graph import components
from livemaze.vision import reasons
from livemaze.vision.drawing import Drawing
from livemaze.vision.ink import PRESENT
from livemaze.vision.looks import NOISE_LEVELS
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import as_mask, clearance, filled, halve, quantile, sample, square, to_grey
from livemaze.vision.signs import find_doors
from livemaze.vision.view import View

BLANK = 1.15  # pitches from any wall
LEAST_CELLS = 60  # a smaller maze may well be sparse
MOST_BLANKS = 2  # with more, open floor is the maze's style
MOST_ROOM_DOORS = 4
OTHER_PAPER = 1.15  # the ratio of brightness between a blank and the paper round it
AT_EDGE = (0.8, 0.05)  # corridor widths from the picture's edge; a lattice knows better where its wall is
FRINGE = 0.25  # pitches round a cover
WHITE = 250  # grey level
NEAR_WALL = (1.0, 1.35)  # pitches: a window that holds some wall; on a lattice, always a post
PALED = 0.4  # of the walls' usual contrast
EVEN_LIGHT = 3  # grey levels
SMALL_PITCH_PX = 7  # in the picture
GLINT = 1.16  # the same, for a reflection on the outer wall


def with_hidden_parts(plan: Plan, view: View, drawing: Drawing) -> Plan:
    """The plan with every link that cannot be seen marked as such."""
    centres = plan.probes.centres
    papers, doors = (
        sample(drawing.ink.paper, centres),
        plan.doorways[plan.darkness[plan.doorways] <= SURELY_OPEN],
    )
    is_lit = not view.light_ink and quantile(papers, 0.5) < WHITE - 5
    covered = _under(drawing.covered, plan, view, doors)
    washed_out = _in_blanks(plan, drawing)
    if is_lit:
        washed_out |= _under(_glare(view, drawing, plan, quantile(papers, 0.5)), plan, view, doors)
        washed_out[doors] |= np.array([_glints(view, centres[door], plan.pitch) for door in doors], bool)
    # A scan may be cut flush with the outer wall, doors and all. A photo cut so has lost part of its maze.
    is_scan = quantile(papers, 0.8) - quantile(papers, 0.2) < EVEN_LIGHT
    at_edge = (
        view.room_in_picture(centres[doors]) < AT_EDGE[bool(plan.lattice)] * plan.corridor * view.scale
    ).any()
    reaches_edge = (view.room_in_picture(view.hull) < AT_EDGE[0] / 2 * plan.corridor * view.scale).any()
    is_cropped = (at_edge and not is_scan) or (reaches_edge and len(find_doors(plan)) > 2)
    is_small = plan.pitch * view.scale < SMALL_PITCH_PX
    return replace(
        plan,
        darkness=np.where(covered | washed_out, np.nan, plan.darkness),
        flaw=plan.flaw or (reasons.COVERED if covered.any() else reasons.OUT_OF_VIEW)
        if is_cropped
        else plan.flaw,
        hidden_by=reasons.TOO_SMALL if is_small else reasons.COVERED if covered.any() else reasons.GLARE,
        faint_because=reasons.TOO_SMALL if is_small else reasons.BLURRED,
    )


def _under(cover: np.ndarray, plan: Plan, view: View, doors: np.ndarray) -> np.ndarray:
    """The links under a cover. Where it hides the outer wall, the corridors that it cuts look like doors."""
    if not cover.any() or not (cover & filled(cover.shape, view.hull)).any():
        return np.zeros(len(plan.links), bool)
    gaps = sample(clearance(cover), plan.probes.centres) / plan.pitch
    under = gaps < FRINGE
    under[doors] = gaps[doors] < 1 if plan.lattice else True
    return under


def _glare(view: View, drawing: Drawing, plan: Plan, paper: float) -> np.ndarray:
    """Where the paper is as white as a camera can show, and the walls have paled almost to match."""
    white = as_mask(drawing.ink.paper >= WHITE)
    if not white.any():
        return white
    darkest, inside = (
        cv2.erode(to_grey(view.image), square(NEAR_WALL[bool(plan.lattice)] * plan.pitch)),
        filled(white.shape, plan.outline),
    )
    usual = paper - quantile(darkest[inside > 0], 0.3)
    return white & cv2.dilate(
        white & inside & as_mask(darkest > 255 - PALED * usual), square(2.5 * plan.pitch)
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
        to_grey(cv2.getRectSubPix(view.image, (int(side * pitch),) * 2, xy.tolist())) for side in (2, 6)
    )
    return quantile(cv2.blur(near, (3, 3)), 0.98) > GLINT * quantile(around, 0.85) + NOISE_LEVELS
