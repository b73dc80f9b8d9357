"""Mazes and files for the tests to read."""

import os
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image

from simulation.grids import GridMaze

COMMAND = [sys.executable, "-m", "livemaze"]
MAZE = GridMaze.random(np.random.default_rng(3), 6, 9, wall=0.15)
MATRIX = [[0, 0, 0, 1, 0], [0, 0, 1, 1, 0], [0, 0, 0, 1, 1], [1, 1, 0, 0, 0]]  # 8 moves


@cache
def _drawing():
    sheet = cv2.resize(MAZE.sheet().image[..., 0], (360, 242), interpolation=cv2.INTER_AREA)
    return np.pad(sheet, ((30, 48), (40, 80)), constant_values=255)


def drawing():
    """MAZE in thin black lines on white, 480 x 320 and off centre, so that any turn or mirroring shows."""
    return Image.fromarray(_drawing())


def drawing_on_a_desk():
    """With room on its right, so that (790, 20) lies in no maze."""
    return Image.fromarray(np.pad(_drawing(), ((0, 0), (0, 320)), constant_values=255)).convert("RGB")


def is_the_route(maze):
    cells = [tuple(cell) for cell in maze["cells"] or ()]
    assert maze["status"] == "solved" and maze["grid"] == [6, 9], maze.get("reason")
    return cells in (MAZE.solution(), MAZE.solution()[::-1])


def block_walls(seed, rows, columns, doors=True):
    """A perfect maze as a bool matrix with an outer wall, open above its first cell and below its last."""
    walls = np.ones((2 * rows + 1, 2 * columns + 1), bool)
    for (r1, c1), (r2, c2) in GridMaze.random(np.random.default_rng(seed), rows, columns, 0.5).passages:
        walls[2 * r1 + 1, 2 * c1 + 1] = walls[r1 + r2 + 1, c1 + c2 + 1] = walls[2 * r2 + 1, 2 * c2 + 1] = (
            False
        )
    walls[0, 1] = walls[-1, -2] = not doors
    return walls


def save_blocks(name, seed=0, side=4):
    """A picture that is quick to solve, and whose grid is 11 + 2 * seed blocks wide."""
    Image.fromarray(~block_walls(seed, 5, 5 + seed).repeat(side, 0).repeat(side, 1)).save(name)
    return Path(name)


def save_matrix(name="m.txt", rows=MATRIX):
    Path(name).write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    return Path(name)


def route_pixels(picture):
    """Where a picture that was grey has been drawn on in colour."""
    return np.ptp(np.asarray(picture.convert("RGB")), axis=2) > 80


def film(
    name, codec="libx264", pix_fmt="yuv420p", *, image=None, times=6, sound=None, set_up=None, **options
):
    """Write a video of one RGB `image`. `times` are milliseconds, or a number of frames at 25 a second."""
    image = np.asarray(drawing().convert("RGB")) if image is None else image
    is_steady = isinstance(times, int)
    tick, stamps = (Fraction(1, 25), range(times)) if is_steady else (Fraction(1, 1000), times)
    with av.open(str(Path(name).absolute()), "w", container_options=options) as file:
        stream = file.add_stream(codec, 25, {"x265-params": "log-level=none"} if codec == "libx265" else {})
        encoder = stream.codec_context
        encoder.height, encoder.width = image.shape[:2]
        encoder.pix_fmt, encoder.time_base = pix_fmt, tick
        conversion = (set_up and set_up(stream)) or {}
        sounds = _tone(file, *sound) if sound else []
        for stamp in stamps:
            frame = av.VideoFrame.from_ndarray(image, "rgb24").reformat(format=pix_fmt, **conversion)
            frame.pts, frame.time_base = stamp, tick
            file.mux(stream.encode(frame))
        file.mux([*stream.encode(), *sounds])
    return Path(name)


def _tone(file, codec, rate, layout="mono"):
    """The packets of one second at 440 Hz."""
    stream = file.add_stream(codec, rate, layout=layout)
    wave = (12_000 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype(np.int16)
    frame = av.AudioFrame.from_ndarray(wave[None], "s16", "mono")
    frame.sample_rate, frame.pts = rate, 0
    return [*stream.encode(frame), *stream.encode()]


def frames_of(name):
    with av.open(str(Path(name).absolute())) as file:
        return list(file.decode(video=0))


def files_here():
    return sorted(str(path.relative_to(Path.cwd())) for path in Path.cwd().rglob("*"))


def run_process(*words, limits=(), **arguments):
    """Run the command as a process of its own, under (resource, most) limits."""

    def set_limits():
        import resource

        for name, most in limits:
            resource.setrlimit(getattr(resource, name), (most, most))

    return subprocess.run(
        [*COMMAND, *map(str, words)],
        **{"capture_output": True, "text": True, "timeout": 120} | arguments,
        preexec_fn=set_limits if limits else None,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )


def peak_megabytes(*words):
    """The most memory that a command, or any of its workers, used. It must give a route."""
    # A process starts with its parent's peak, so a small process stands between this one and the command.
    meter = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", meter, *COMMAND, *map(str, words)]))
    return peak / (1e6 if sys.platform == "darwin" else 1e3)
