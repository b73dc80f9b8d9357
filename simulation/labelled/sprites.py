"""Words, cartoons, arrows and marks as BGRA sprites. Fonts, emoji and clip art are from Debian's packages."""

from __future__ import annotations

import string
import warnings
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont, ImageOps

from simulation.labelled.chance import pick, vivid

FONT_PACKAGES = {  # and the files that each puts under /usr/share/fonts
    "fonts-dejavu-core": "truetype/dejavu/DejaVuS[ae][nr][si]-Bold.ttf",
    "fonts-liberation": "truetype/liberation/*.ttf",
    "fonts-comic-neue": "opentype/comic-neue/*.otf",
    "fonts-freefont-ttf": "truetype/freefont/FreeS*.ttf",
    "fonts-humor-sans": "truetype/humor-sans/*.ttf",
    "fonts-dancingscript": "opentype/dancingscript/*Bold.otf",
    "fonts-dkg-handwriting": "truetype/fifthhorseman/dkg*.ttf",
    "fonts-breip": "truetype/breip/Breip.ttf",
    "fonts-league-spartan": "opentype/league-spartan/*-Bl*.otf",
    "fonts-noto-color-emoji": "truetype/noto/NotoColorEmoji.ttf",
    "fonts-symbola": "truetype/ancient-scripts/Symbola*.ttf",
}
*LETTERING, COLOUR_EMOJI, OUTLINE_EMOJI = FONT_PACKAGES
CLIP_ART = Path("/usr/share/openclipart/png")  # in the public domain
SUBJECTS = "animals buildings decorations education food office people plants recreation tools transportation"
LARGEST_FILE, LARGEST_SIDE_PX, CLIP_ART_PX = 150_000, 1600, 160  # larger ones are slow to open
EMOJI = [
    *range(0x1F330, 0x1F394),
    *range(0x1F3E0, 0x1F3F1),
    *range(0x1F400, 0x1F43F),
    *range(0x1F680, 0x1F6A6),
]
EMOJI += [*range(0x1F466, 0x1F480), *range(0x1F600, 0x1F620), *range(0x1F980, 0x1F998), 0x1F3C1, 0x1F6A9]
START_WORDS, GOAL_WORDS = (
    ["s", "start", "in", "enter", "begin"],
    ["f", "finish", "end", "out", "exit", "goal"],
)
PLAIN_WORDS = [
    "maze",
    "name",
    "date",
    "puzzle",
    "level",
    "easy",
    "hard",
    "page",
    "help",
    "find",
    "the",
    "way",
    "home",
    "can",
    "you",
    "www",
    "score",
    "of",
    "to",
]
SIDE = 64  # pixels, of a sprite that is drawn here


@cache
def font_files(package: str) -> list[Path]:
    if not (files := sorted(Path("/usr/share/fonts").glob(FONT_PACKAGES[package]))):
        raise SystemExit(f"{package} is missing. Run: apt-get install {' '.join(FONT_PACKAGES)}")
    return files


@cache
def _font(file: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


@lru_cache(maxsize=20_000)
def _lettered(text: str, file: Path | None, variant: int = 0) -> np.ndarray:
    """The text's coverage. With no file, it is in one of OpenCV's faces."""
    if file is None:
        page = np.zeros((80, 50 * len(text) + 20), np.uint8)
        return _trimmed(cv2.putText(page, text, (8, 55), variant % 5, 1.5, 255, 1 + variant % 3, cv2.LINE_AA))
    sheet = Image.new("L", (60 * len(text) + 30, 90))
    ImageDraw.Draw(sheet).text((12, 8), text, 255, _font(file, 44))
    return _trimmed(np.asarray(sheet))


def _trimmed(sprite: np.ndarray) -> np.ndarray:
    x, y, width, height = cv2.boundingRect(np.atleast_3d(sprite)[..., -1].copy())
    return sprite[y : y + max(height, 1), x : x + max(width, 1)].copy()


def inked(coverage: np.ndarray, colour: np.ndarray) -> np.ndarray:
    sprite = np.empty((*coverage.shape, 4), np.uint8)
    sprite[..., :3], sprite[..., 3] = colour, coverage
    return sprite


def word(rng: Generator, text: str, colour: np.ndarray) -> np.ndarray:
    text = pick(rng, [str.upper, str.upper, str.title, str.lower])(text)
    if rng.random() < 0.25:
        return inked(_lettered(text, None, int(rng.integers(15))), colour)
    return inked(_lettered(text, pick(rng, font_files(pick(rng, LETTERING)))), colour)


@cache
def _sentence(number: int) -> np.ndarray:
    rng = np.random.default_rng(number)
    words = [pick(rng, [*PLAIN_WORDS, "______", str(rng.integers(99))]) for _ in range(rng.integers(3, 9))]
    return word(rng, " ".join(words), np.zeros(3))[..., 3]


def sentence(rng: Generator, colour: np.ndarray) -> np.ndarray:
    return inked(_sentence(int(rng.integers(300))), colour)


def letter(rng: Generator, colour: np.ndarray) -> np.ndarray:
    return word(rng, pick(rng, "SSSSFFGGEEABX" + string.ascii_uppercase + string.digits), colour)


@cache
def _emoji(code: int) -> np.ndarray:
    sheet = Image.new("RGBA", (140, 132))
    ImageDraw.Draw(sheet).text(
        (0, 0), chr(code), font=_font(font_files(COLOUR_EMOJI)[0], 109), embedded_color=True
    )
    return _trimmed(cv2.cvtColor(np.asarray(sheet.reduce(2)), cv2.COLOR_RGBA2BGRA))


@cache
def clip_art_files() -> list[Path]:
    files = sorted(file for subject in SUBJECTS.split() for file in (CLIP_ART / subject).rglob("*.png"))
    if not files:
        raise SystemExit("The clip art is missing. Run: apt-get install openclipart-png")
    return [file for file in files if file.stat().st_size < LARGEST_FILE]


@cache
def _clip_art(number: int) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"), Image.open(clip_art_files()[number]) as picture:
        if max(picture.size) > LARGEST_SIDE_PX:
            return _clip_art(number - 1)
        small = ImageOps.contain(picture.convert("RGBA"), (CLIP_ART_PX,) * 2, Image.Resampling.BILINEAR)
    sprite = _trimmed(cv2.cvtColor(np.asarray(small), cv2.COLOR_RGBA2BGRA))
    is_cut_out = 40 < sprite[..., 3].mean() < 235 and min(sprite.shape[:2]) > max(sprite.shape[:2]) / 2.5
    return sprite if is_cut_out else _clip_art(number - 1)


def clip_art(rng: Generator, ink: np.ndarray) -> np.ndarray:
    """As it is, or as the outlines in a colouring book."""
    sprite = _clip_art(int(rng.integers(len(clip_art_files()))))[:, :: pick(rng, [1, -1])].copy()
    if rng.random() < 0.25:
        edges = cv2.Canny(np.pad(sprite, ((2, 2), (2, 2), (0, 0))), 120, 300)
        return inked(cv2.dilate(edges, np.ones((rng.integers(2, 5),) * 2)), ink)
    return sprite


def figure(rng: Generator, ink: np.ndarray) -> np.ndarray:
    """A cartoon: clip art, or an emoji in colour, outlined or as line art, or a face built of discs."""
    if rng.random() < 0.45:
        return clip_art(rng, ink)
    kind, code = rng.random(), pick(rng, EMOJI)
    if kind < 0.2:
        return inked(_lettered(chr(code), font_files(OUTLINE_EMOJI)[0]), ink)
    if kind < 0.35:
        sprite, fur = np.zeros((SIDE, SIDE, 4), np.uint8), [*vivid(rng), 255]
        for radius in [*rng.integers(7, 14, rng.integers(1, 5)), rng.integers(18, 26), 3, 3, 2]:
            centre = (
                (SIDE / 2 + rng.uniform(-1, 1, 2) * (13 if radius < 4 else 29 - radius)).astype(int).tolist()
            )
            cv2.circle(sprite, centre, int(radius) + 1, (0, 0, 0, 255), -1)
            if radius > 3:
                cv2.circle(sprite, centre, int(radius) - 1, fur, -1)
        return _trimmed(sprite)
    sprite = _emoji(code)[:, :: pick(rng, [1, -1])].copy()
    if kind < 0.6:
        sprite[cv2.Canny(sprite, 150, 400) > 0] = (0, 0, 0, 255)
    return sprite


def arrow(rng: Generator, colour: np.ndarray) -> np.ndarray:
    """It points to the right."""
    head, barb = rng.uniform(14, 34), rng.uniform(9, 18)
    shaft, kind = rng.uniform(1.5, 0.55 * barb), rng.random()
    tail = SIDE - 4 - head * rng.uniform(1.4, 3.6) if kind < 0.9 else SIDE - 4 - head
    page = np.zeros((SIDE, 3 * SIDE), np.uint8)
    half = np.array([(tail, shaft), (60 - head, shaft), (60 - head - rng.uniform(0, 5), barb), (60, 0)])
    outline = np.int32(np.vstack([half, half[::-1] * (1, -1)]) + np.array([SIDE, SIDE / 2]))
    if kind < 0.4:
        strokes = [outline[[2, 3, 5]], np.array([(outline[0, 0], SIDE // 2), outline[3]])]
        cv2.polylines(page, strokes, False, 255, int(rng.integers(2, 8)), cv2.LINE_AA)
    elif kind < 0.48:
        cv2.polylines(page, [outline], True, 255, 3, cv2.LINE_AA)
    else:
        cv2.fillPoly(page, [outline], 255, cv2.LINE_AA)
    return inked(_trimmed(page), colour)


def mark(rng: Generator, colour: np.ndarray) -> np.ndarray:
    """A dot, ball, square, ring, star, cross or lettered badge."""
    page, kind, middle = np.zeros((SIDE, SIDE), np.uint8), rng.random(), (SIDE // 2, SIDE // 2)
    if kind < 0.2:
        page[:] = 255
    elif kind < 0.28:
        angles, radii = np.arange(10) * np.pi / 5, np.resize([31, 14], 10)
        cv2.fillPoly(page, [np.int32(middle + radii[:, None] * np.c_[np.sin(angles), -np.cos(angles)])], 255)
    elif kind < 0.33:
        cv2.drawMarker(page, middle, 255, cv2.MARKER_TILTED_CROSS, 52, int(rng.integers(6, 13)))
    elif kind < 0.38:
        cv2.circle(page, middle, 26, 255, int(rng.integers(5, 11)))
    elif kind < 0.46:
        cv2.polylines(page, [np.int32(middle + rng.normal(0, 12, (25, 2)).clip(-26, 26))], False, 255, 7)
    else:
        cv2.circle(page, middle, 31, 255, -1)
    sprite = inked(page, colour)
    if kind > 0.9:
        face = cv2.resize(letter(rng, colour)[..., 3], (30, 38))
        sprite[13:51, 17:47][face > 128] = 255
    elif kind > 0.8:
        cv2.circle(sprite, middle, 30, (*(colour * 0.3), 255), 4)
        cv2.circle(sprite, (22, 22), int(rng.integers(8)), (255,) * 4, -1)
    return sprite


def paste(
    image: np.ndarray, sprite: np.ndarray, xy: np.ndarray, height: float, angle: float = 0, opacity: float = 1
) -> np.ndarray:
    """Lays the sprite's middle at `xy`, turned clockwise by radians. Gives the convex hull of its ink."""
    size = np.maximum(2, np.array(sprite.shape[1::-1]) * height / len(sprite)).round().astype(int)
    small = cv2.resize(sprite, size.tolist(), interpolation=cv2.INTER_AREA)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    reach = np.abs(turn) @ size / 2 + 1
    low = np.maximum(xy - reach, 0).astype(int)
    high = np.minimum(xy + reach + 1, image.shape[1::-1]).astype(int)
    if (high > low).all():
        laid = cv2.warpAffine(small, np.c_[turn, xy - low - turn @ (size - 1) / 2], (high - low).tolist())
        window, share = image[low[1] : high[1], low[0] : high[0]], laid[..., 3] * np.float32(opacity / 255)
        window[:] = cv2.blendLinear(laid[..., :3].copy(), window.copy(), share, 1 - share)
    ink = cv2.findNonZero(np.uint8(small[..., 3] >= small[..., 3].max() // 3))
    return (cv2.convexHull(ink).reshape(-1, 2) - (size - 1) / 2) @ turn.T + xy
