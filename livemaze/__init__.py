"""Hold a paper maze up to a webcam and its route appears on the paper.

mazes = livemaze.solve("photo.jpg")

solver = livemaze.LiveSolver()
for frame in frames:
    livemaze.draw(frame, solver.update(frame))
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from livemaze.api import LiveSolver, check, solve
    from livemaze.display.overlay import draw
    from livemaze.errors import InputError
    from livemaze.maze import Maze
    from livemaze.solving.matrix import min_moves, solve_matrix

__version__ = "0.2.0"
__all__ = ["InputError", "LiveSolver", "Maze", "check", "draw", "min_moves", "solve", "solve_matrix"]

# Each name is imported on first use, so that `--help` does not wait for numpy and OpenCV.
_HOMES = {
    "InputError": "errors",
    "LiveSolver": "api",
    "Maze": "maze",
    "check": "api",
    "draw": "display.overlay",
    "min_moves": "solving.matrix",
    "solve": "api",
    "solve_matrix": "solving.matrix",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'livemaze' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"livemaze.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
