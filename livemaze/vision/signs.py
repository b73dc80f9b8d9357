"""The dots, words, arrows and figures in and round a maze, and what each says about the way to go."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import area, distances, middle_row, project, quantile
from livemaze.solving.ends import COLOURED, SAYS, colour_lead, hue_and_saturation
from livemaze.vision.floor import Floor
from livemaze.vision.ink import UNLIKE_FLOOR
from livemaze.vision.legend import Legend, crop_sign, frame_sign, read_legends
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, at_pixels, filled, outlines_of, sample, square
from livemaze.vision.warp import View

MAYBE, LIKELY, SURELY = 0.35, 0.55, 0.72  # the probability of a sign; red or green needs less
LEGIBLE = 0.95  # the probability of a word, from which a faint sign is sure too
SPECK = 0.18  # pitches; the side of the largest square that is no sign
DARK_SPECK = 0.4  # the same for one with no colour, which the network marks too large
MOST_SIGNS = 40  # the largest are kept
COLOUR_CAST = 1.3  # the greatest gain on a channel that makes the paper white
OTHER_GROUND = 0.2  # a difference in colour, as a share of the brightness
WORD_WEIGHT = 1.5  # of a word or an arrow, against a colour


class Sign(NamedTuple):
    xy: np.ndarray
    outline: np.ndarray
    width: float  # of its shorter side
    is_sure: bool
    colour: tuple[float, ...]  # as an `End` has it
    lead: float  # about 1 for a start, -1 for a goal, 0 if it does not say
    is_speck: bool
    is_aside: bool  # outside the wall it marks nothing, as it may be a title, a number or a thumb

    def gap_to(self, points: np.ndarray) -> float:
        """The distance from its edge to the nearest of the points."""
        return float(distances(self.outline[::2, None], points.reshape(-1, 2)).min())


def find_signs(picture: Picture, view: View, floor: Floor) -> list[Sign]:
    layers = floor.layers
    rivals = np.maximum(layers.line, floor.wall * (layers.sign < SURELY))
    outlines = outlines_of(as_mask((layers.sign > np.maximum(MAYBE, rivals)) & view.seen))
    outlines = sorted((each for each in outlines if area(each) > (SPECK * floor.pitch) ** 2), key=area)
    frames = [frame_sign(each) for each in outlines[-MOST_SIGNS:]]
    crops = [crop_sign(picture.whole, project(corners, view.to_picture)) for corners in frames]
    signs = [
        _described(outline, legend, view, floor)
        for outline, legend in zip(outlines[-MOST_SIGNS:], read_legends(crops, frames), strict=True)
    ]
    return [each for each in signs if each]


def _described(outline: np.ndarray, legend: Legend, view: View, floor: Floor) -> Sign | None:
    """None for bare floor: the network also marks an empty hub."""
    x, y, width, height = cv2.boundingRect(outline)
    points = np.argwhere(filled((height, width), outline - (x, y)))[:, ::-1] + (x, y)
    sign, line, wall, pixels = (
        at_pixels(each, points) for each in (floor.layers.sign, floor.layers.line, floor.wall, view.image)
    )
    colour = colour_of(pixels, floor.ink.paper)
    is_coloured = hue_and_saturation(colour)[1] > COLOURED
    is_speck = not is_coloured and max(width, height) - 1 <= DARK_SPECK * floor.pitch
    if np.hypot(*floor.ink.at(points)).max() < UNLIKE_FLOOR:
        return None
    xy = np.average(points, axis=0, weights=sign * (1.01 - wall))
    is_sure = quantile(sign - line, 0.8) > (LIKELY if colour_lead(colour) else SURELY)
    is_sure |= max(legend.start, legend.goal) > LEGIBLE
    pointing_in = legend.heading @ floor.inwards(xy) if floor.depth_of(xy) < 1 else 0
    # What is faint may be any word of a title, or a part of a crayon's line.
    says = WORD_WEIGHT * ((legend.start - legend.goal) * is_sure + legend.arrow * pointing_in)
    lead = says + colour_lead(colour) * (is_sure or not floor.ink.line.any()) * (
        says * colour_lead(colour) > -1
    )
    short, long = sorted(cv2.minAreaRect(outline)[1])
    is_writing = abs(says) < SAYS and legend.arrow < SURELY and (not is_coloured or long > 2 * short)
    is_sure &= (
        at_pixels(cv2.dilate(floor.hidden, square(floor.pitch / 2)), outline).mean() < 0.1
    )  # or part of a cover
    is_aside = is_writing or not (abs(says) > SAYS or _is_on_paper(outline, view, floor))
    return Sign(
        xy, outline, short, is_sure and not is_speck, colour, float(lead), is_speck, is_aside or is_speck
    )


def _is_on_paper(outline: np.ndarray, view: View, floor: Floor) -> bool:
    """Whether there is one colour all round it, outside the maze. A thumb has the room behind it."""
    spokes = outline - outline.mean(axis=0)
    ring = outline + spokes * (floor.pitch / 3 / np.hypot(*spokes.T).clip(1))[:, None]
    colours = sample(view.image, ring[at_pixels(floor.body, ring) == 0]).astype(float)
    if not len(colours):
        return True
    return bool(
        (np.abs(colours - middle_row(colours)).max(axis=1) > OTHER_GROUND * colours.max()).mean() < 1 / 5
    )


def colour_of(pixels: np.ndarray, paper: np.ndarray) -> tuple[float, ...]:
    """That of what stands out from the paper, in white light."""
    contrast = np.linalg.norm(pixels - paper, axis=1)
    ink = pixels[contrast >= quantile(contrast, 0.6)].mean(axis=0)
    ink *= np.clip(paper.mean() / (paper + 1), 1 / COLOUR_CAST, COLOUR_CAST)
    return tuple((ink / (paper.mean() + 1)).tolist())
