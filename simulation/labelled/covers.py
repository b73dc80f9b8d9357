"""Things that lie on a maze: fingers, arms, pens, notes, scraps, rovers and glints."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from simulation.labelled import sprites
from simulation.labelled.canvas import Canvas
from simulation.labelled.chance import blend, blotches, greyish, log_uniform, pastel, pick, vivid, weighted

WASHED_OUT = 0.55  # the share of a wall's contrast that a glint must take, to count as a cover


def paint_cover(canvas: Canvas) -> None:
    rng, side, pitch = canvas.rng, len(canvas.image), canvas.pitch
    places = canvas.place(canvas.puzzle.centres + rng.uniform(-0.5, 0.5, 2))
    places = places[((places > 0) & (places < side)).all(axis=1)]
    at = pick(rng, places) if len(places) else rng.uniform(0, side, 2)
    kind = weighted(rng, {"finger": 4.5, "pen": 3.5, "note": 3, "scrap": 2.2, "thing": 1.2, "glint": 4.5})
    if kind == "glint":
        return _glint(canvas, at)
    mask, heading = np.zeros((side, side), np.uint8), rng.uniform(0, 2 * np.pi)
    if kind in ("finger", "pen"):
        skin = _skin(rng)
        colour = pick(
            rng,
            [skin, skin, blend(skin, canvas.floor, 0.5), greyish(rng)]
            if kind == "finger"
            else [vivid(rng), pastel(rng), greyish(rng)],
        )
        if np.abs(colour - canvas.ink).max() < 45 and rng.random() < 0.8:  # too like a thick wall
            colour = skin
        width = pitch * (
            log_uniform(rng, 0.8, pick(rng, [2, 4, 8])) if kind == "finger" else rng.uniform(0.4, 1)
        )
        for finger in range(pick(rng, [1, 1, 3]) if kind == "finger" else 1):
            tip = at + finger * width * 1.2 * np.array([-np.sin(heading), np.cos(heading)])
            root = tip + 2 * side * np.array([np.cos(heading - 0.1 * finger), np.sin(heading - 0.1 * finger)])
            cv2.line(mask, tip.astype(int).tolist(), root.astype(int).tolist(), 255, max(1, int(width)))
    else:
        size = (
            pitch
            * log_uniform(rng, 1.3, 3 if kind == "scrap" else 5)
            * np.array([1, pick(rng, [1, rng.uniform(0.8, 1.6)])])
        )
        box = (at.tolist(), size.tolist(), np.degrees(pick(rng, [heading, heading, canvas.angle])))
        colour = pick(rng, [pastel(rng), pastel(rng), vivid(rng)])
        if kind == "thing":
            colour = greyish(rng, 0, 160)
            cv2.ellipse(mask, box, 255, -1)
        else:
            cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), 255)
        if kind == "scrap":
            colour = np.minimum(canvas.floor * rng.uniform(0.92, 1.06), 255)
    if kind == "scrap" or rng.random() < 0.75:
        shift = rng.choice([-1, 1], 2) * rng.uniform(1, max(2, 0.2 * pitch), 2)
        shadow = cv2.warpAffine(mask, np.c_[np.eye(2), shift], (side, side))
        shadow = cv2.GaussianBlur(
            shadow, (0, 0), log_uniform(rng, 0.5, 1.5 if kind == "scrap" else 3)
        ) * np.float32(rng.uniform(0.25 if kind == "scrap" else 0.1, 0.5) / 255)
        canvas.image[:] = canvas.image * (1 - shadow[..., None])
    shading = 1 + blotches(rng, side, 7) * rng.uniform(0, 0.12) * (kind != "scrap")
    surface = cv2.convertScaleAbs(shading * colour.astype(np.float32))
    if kind in ("finger", "pen") and rng.random() < 0.5:  # it is round, with a nail or a point
        depth = np.sqrt(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (width / 2)).clip(0, 1)
        tip_colour = blend(colour, pick(rng, [_skin(rng), greyish(rng)]), rng.uniform(0.3, 1))
        cv2.circle(surface, at.astype(int).tolist(), int(0.4 * width), tip_colour.tolist(), -1)
        surface = cv2.convertScaleAbs(surface * (1 - rng.uniform(0.1, 0.5) * (1 - depth[..., None])))
    if kind == "note" and rng.random() < 0.25:
        sprites.paste(surface, sprites.sentence(rng, canvas.ink), at, 0.5 * pitch, heading)
    cv2.copyTo(surface, mask, canvas.image)
    canvas.masks["covered"] |= mask
    return None


def paint_thumb(canvas: Canvas) -> None:
    """It holds the sheet, beside the maze, and is no sign."""
    rng, size = canvas.rng, log_uniform(canvas.rng, 0.8, 3.5)
    at = canvas.place(pick(rng, canvas.frame(np.full(4, size * rng.uniform(0.7, 1.5)))[0]))
    box = (at.tolist(), [size * canvas.pitch * rng.uniform(1.2, 2), size * canvas.pitch], rng.uniform(0, 180))
    cv2.ellipse(canvas.image, box, _skin(rng).tolist(), -1)
    cv2.ellipse(canvas.masks["covered"], box, 255, -1)


def _skin(rng: Generator) -> np.ndarray:
    return np.array([rng.uniform(0.45, 0.85), rng.uniform(0.62, 0.9), 1]) * rng.uniform(90, 255)


def _glint(canvas: Canvas, at: np.ndarray) -> None:
    rng, side = canvas.rng, len(canvas.image)
    y, x = (np.indices((side, side), np.float32) - at[::-1, None, None].astype(np.float32)) / canvas.pitch
    size = log_uniform(rng, 0.4, 1.6)
    spread = (x / size) ** 2 + ((y + rng.normal(0, 0.4) * x) / size / log_uniform(rng, 0.6, 1.7)) ** 2
    if rng.random() < 0.25:  # a strip light
        spread = (x / (6 * size)) ** 2 + ((y + rng.normal(0, 0.4) * x) / rng.uniform(0.12, 0.4)) ** 2
    glint = rng.uniform(150, 480) * np.exp(-(spread ** pick(rng, [1, 1, 2])) / 2)
    dimming = rng.uniform(0.55, 0.95)
    canvas.image[:] = np.minimum(canvas.image * np.float32(dimming) + glint[..., None], 255)
    dark, light = sorted([canvas.ink.mean() * dimming, canvas.floor.mean() * dimming])
    canvas.masks["covered"][255 - dark - glint < (1 - WASHED_OUT) * (light - dark)] = 255
