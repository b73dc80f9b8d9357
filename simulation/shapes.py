"""Layouts of every shape, about `across` corridors wide."""

import numpy as np

from livemaze.printing.layouts import Layout, round_layout, square_layout, tiled

TRIANGLE_SIDE = 1.3  # a triangle's corridors are as easy to see as a square's when its side is this long


def hexagonal_layout(across: int) -> Layout:
    """A hexagon of hexagons."""
    radius, angles = across // 2, np.radians(np.arange(30, 390, 60))
    hexagon = np.c_[np.cos(angles), np.sin(angles)] / np.sqrt(3)
    steps = range(-radius, radius + 1)
    places = [(q + r / 2, r * np.sqrt(0.75)) for r in steps for q in steps if abs(q + r) <= radius]
    return tiled(hexagon + place for place in np.array(places))


def triangular_layout(across: int) -> Layout:
    """A triangle of triangles."""
    skew = TRIANGLE_SIDE * np.array([[-0.5, np.sqrt(0.75)], [1, 0]])
    upward, downward = np.array([[0, 0], [1, 0], [1, 1]]), np.array([[0, 0], [1, 1], [0, 1]])
    return tiled(
        ((downward if i % 2 else upward) + np.array([row, i // 2])) @ skew
        for row in range(round(across / TRIANGLE_SIDE))
        for i in range(2 * row + 1)
    )


LAYOUTS = {
    "square": lambda across: square_layout(across, across),
    "round": lambda across: round_layout(max(2, across // 2 - 1)),
    "hexagonal": hexagonal_layout,
    "triangular": triangular_layout,
}
# In corridor widths: a taut route passes, the smallest cut through a wall does not.
REACHES = {"square": 0.78, "round": 0.8, "hexagonal": 0.64, "triangular": 0.64 * TRIANGLE_SIDE}
