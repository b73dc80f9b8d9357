"""Fit a square lattice that bends with the paper.

Walls that run one way repeat at the pitch, so they form a wave. Its phase at each place says how far the
lattice has shifted there, whichever of its walls happen to be drawn.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import quantile
from livemaze.vision.raster import odd_size, sample

PITCH_RANGE = (0.6, 1.6)  # times the pitch that the network suggests
FIRST_ECHO = 0.4  # of the strongest echo; multiples of the pitch echo as strongly as the pitch
OBLONG = 1.55  # the ratio of a square cell's sides, seen aslant
LEAST_ECHO = 0.07  # of the walls' own energy
CELLS_PER_BEND = 6  # a lattice may bend one more time for each so many cells
MOST_BENDS = 4
FITTING_REACHES = (0.7, 1.2, 1.8)  # pitches over which the wave is averaged, as the fit closes in
WOBBLE = 1.3  # the same, for creases and wobbles that no polynomial follows
BINS = 10  # to a cell, in which lines are counted
FAINTEST_LINE = 0.07  # of the boldest
STEADY_GAPS = 1.5  # the ratio between neighbouring gaps, past which a line was missed or is none
SPARE_LINES = 1  # fitted beyond the hull


class _Wave(NamedTuple):
    """The lattice lines that cross one axis."""

    pitch: float
    shift: np.ndarray  # in cells, on a coarse mesh
    mesh_px: int

    def shift_at(self, along_across: np.ndarray) -> np.ndarray:
        return sample(self.shift, along_across / self.mesh_px)

    def half_steps(self, hull: np.ndarray) -> np.ndarray:
        cells = hull[:, 0] / self.pitch + self.shift_at(hull)
        return np.arange(round(cells.min()) - SPARE_LINES, round(cells.max()) + SPARE_LINES + 0.1, 0.5)


def fit_lattice(walls: np.ndarray, hull: np.ndarray, pitch: float, thickness: float) -> np.ndarray | None:
    """Positions at every half step, (2 rows + 1, 2 columns + 1, 2): posts are even and cells odd."""
    mesh = max(2, round(0.6 * pitch))
    uprights = [
        _uprights(each, mesh, max(0.75 * pitch, 2 * thickness)) for each in (walls, cv2.transpose(walls))
    ]
    pitches = _pitches([_echoes(each, pitch) for each in uprights])
    if pitches is None:
        return None
    cells = np.ptp(hull, axis=0).max() / max(pitches)
    bends = int(np.clip(cells / CELLS_PER_BEND + 1, 1, MOST_BENDS))
    across, down = (_fit_wave(each, own, mesh, bends) for each, own in zip(uprights, pitches, strict=True))
    u, v = np.meshgrid(across.half_steps(hull), down.half_steps(hull[:, ::-1]))
    xy = np.dstack([u * across.pitch, v * down.pitch]).astype(np.float32)
    for _ in range(4):
        x, y = (u - across.shift_at(xy)) * across.pitch, (v - down.shift_at(xy[..., ::-1])) * down.pitch
        xy = np.dstack([x, y]).astype(np.float32)
    return xy


def _uprights(walls: np.ndarray, mesh: int, widest: float) -> np.ndarray:
    """The walls that run down the picture, averaged in strips."""
    padded = cv2.copyMakeBorder(walls, mesh // 2, -(len(walls) + mesh // 2) % mesh, 0, 0, cv2.BORDER_CONSTANT)
    strips = (padded.reshape(-1, mesh, walls.shape[1]).sum(axis=1, dtype=np.uint16) // mesh).astype(np.uint8)
    return cv2.morphologyEx(strips, cv2.MORPH_TOPHAT, np.ones((1, odd_size(widest)), np.uint8)).astype(
        np.float32
    )


def _fit_wave(uprights: np.ndarray, pitch: float, mesh: int, bends: int) -> _Wave:
    def wave_against(cells: np.ndarray) -> np.ndarray:
        return _smooth(uprights * np.exp(-2j * np.pi * cells), 0.6 * pitch, 0.01)[:, ::mesh]

    even = np.arange(uprights.shape[1], dtype=np.float32) / np.float32(pitch)
    wave = wave_against(even)
    shift = _smooth_phase(wave, pitch / mesh, bends) / (2 * np.pi)
    left = wave * np.exp(-2j * np.pi * shift)
    stretch = np.array([[mesh, 0, 0], [0, 1, 0]], float)
    bent = even + cv2.warpAffine(shift, stretch, uprights.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    if (counted := _recounted(uprights, bent)) is not None:
        shift, left = (counted - even)[:, ::mesh], wave_against(counted)
    reach = WOBBLE * pitch / mesh
    shift += np.angle(_smooth(left, reach, reach) + 1e-3) / (2 * np.pi)
    return _Wave(pitch, shift.astype(np.float32), mesh)


def _recounted(uprights: np.ndarray, cells: np.ndarray) -> np.ndarray | None:
    """Each pixel's place in cells, by a count of the lines, if that differs from the wave's.

    Where paper curls away sharply, the pitch changes so much that the wave gains or loses a line.
    """
    first = cells.min() - 1
    sums = np.bincount(((cells - first) * BINS).astype(np.intp).ravel(), uprights.ravel())
    ink = cv2.GaussianBlur(np.append(sums, np.zeros(BINS))[None].astype(np.float32), (5, 1), 1)
    near = np.ones((1, odd_size(0.6 * BINS)), np.uint8)
    rise = (ink - cv2.erode(ink, near)) * (ink >= cv2.dilate(ink, near))
    lines = first + (np.flatnonzero(rise > FAINTEST_LINE * rise.max()) + 0.5) / BINS
    gaps = np.diff(lines)
    if len(gaps) < CELLS_PER_BEND or round(gaps.sum()) == len(gaps):
        return None
    if np.abs(np.diff(np.log(gaps))).max() > np.log(STEADY_GAPS) or abs(quantile(gaps, 0.5) - 1) > 0.2:
        return None
    beyond = np.r_[lines[0] - 9 * gaps[0], lines, lines[-1] + 9 * gaps[-1]]
    numbers = round(lines[0]) + np.r_[-9, np.arange(len(lines)), len(gaps) + 9]
    return np.interp(cells, beyond, numbers).astype(np.float32)


def _smooth(wave: np.ndarray, sigma_x: float, sigma_y: float) -> np.ndarray:
    parts = np.ascontiguousarray(wave, np.complex64).view(np.float32).reshape(*wave.shape, 2)
    size = odd_size(5 * sigma_x), odd_size(5 * sigma_y)
    smooth = cv2.GaussianBlur(parts, size, sigma_x, None, sigma_y, cv2.BORDER_CONSTANT)
    return smooth.view(np.complex64)[..., 0]


def _echoes(uprights: np.ndarray, guess: float) -> dict[float, float]:
    """Shifts at which the walls' edges line up with themselves, and how well, as a share of the best."""
    strips = cv2.blur(uprights, (1, 7))[::3]
    edges = np.diff(cv2.GaussianBlur(strips, (odd_size(guess / 2), 1), guess / 9), axis=1)
    length = cv2.getOptimalDFTSize(edges.shape[1] + int(3 * guess))
    spectra = cv2.dft(np.pad(edges, ((0, 0), (0, length - edges.shape[1]))), flags=cv2.DFT_ROWS)
    powers = cv2.mulSpectrums(spectra, spectra, cv2.DFT_ROWS, conjB=True)
    echo = cv2.idft(powers.sum(axis=0, keepdims=True))[0]
    lags = np.arange(max(2, int(PITCH_RANGE[0] * guess)), min(int(PITCH_RANGE[1] * guess) + 2, length - 1))
    peaks = lags[
        (echo[lags] > np.maximum(echo[lags - 1], LEAST_ECHO * echo[0])) & (echo[lags] >= echo[lags + 1])
    ]
    before, at, after = echo[peaks - 1], echo[peaks], echo[peaks + 1]
    return dict(
        zip(peaks + 0.5 * (before - after) / (before - 2 * at + after), at / at.max(initial=0), strict=True)
    )


def _pitches(echoes: list[dict[float, float]]) -> tuple[float, float] | None:
    """The least shift each way. In a sparse maze one way's may be faint, but cells are nearly square."""
    pairs = [(x, y, echoes[0][x], echoes[1][y]) for x in echoes[0] for y in echoes[1]]
    square = [(x, y) for x, y, *both in pairs if max(x / y, y / x) < OBLONG and max(both) > FIRST_ECHO]
    return min(square or [(x, y) for x, y, *both in pairs if min(both) > FIRST_ECHO], key=sum, default=None)


def _smooth_phase(wave: np.ndarray, pitch: float, degree: int) -> np.ndarray:
    """A polynomial through the phase. It is fitted to the steps between neighbours, which never wrap."""
    ys, xs = (np.vander(np.linspace(-1, 1, size), degree + 1, increasing=True) for size in wave.shape)
    stride = max(1, int(pitch + 0.5))
    x_powers, y_powers = np.array(
        [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i) if i + j]
    ).T
    terms = ys[::stride, None, y_powers] * xs[None, ::stride, x_powers]
    slopes = np.vstack([np.diff(terms, axis=axis).reshape(-1, len(x_powers)) for axis in (0, 1)])
    factors, phase = np.zeros((degree + 1, degree + 1)), np.zeros(wave.shape, np.float32)
    for reach in np.multiply(FITTING_REACHES, pitch):
        left = _smooth(wave * np.exp(-1j * phase), reach, reach)[::stride, ::stride]
        steps = np.concatenate(
            [(left[1:] * left[:-1].conj()).ravel(), (left[:, 1:] * left[:, :-1].conj()).ravel()]
        )
        weights = np.abs(steps) ** 0.4  # so that faint parts of the maze still have their say
        weighted = (
            np.column_stack([slopes, np.angle(steps)]) * (weights * (weights > 0.25 * weights.max()))[:, None]
        )
        products = cv2.mulTransposed(weighted, True)
        normal = products[:-1, :-1] + 1e-5 * (np.trace(products[:-1, :-1]) + 1e-9) * np.eye(len(x_powers))
        factors[y_powers, x_powers] += np.linalg.solve(normal, products[:-1, -1])
        phase = (ys @ factors @ xs.T).astype(np.float32)
    return phase + np.angle((wave * np.exp(-1j * phase)).sum())
