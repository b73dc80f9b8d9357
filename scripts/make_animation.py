"""Make the README's animation from what `livemaze demo` draws: python -m scripts.make_animation"""

import tempfile
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from livemaze.cli.app import run
from livemaze.media.video_reader import VideoReader

OUTPUT = Path(__file__).parent.parent / "docs" / "images" / "demo.gif"
SIZE, EVERY_NTH_FRAME, COLOURS = (600, 340), 3, 96
FLICKER = 10  # grey levels; a smaller change is left out, so that the still background is stored once


def demo_frames() -> list[np.ndarray]:
    with tempfile.TemporaryDirectory() as scratch:
        if run(["demo", "-o", f"{scratch}/demo.mp4"]):
            raise SystemExit("the demo found no route")
        with VideoReader(Path(scratch, "demo.mp4")) as video:
            frames = islice(video, EVERY_NTH_FRAME, None, EVERY_NTH_FRAME)
            return [
                cv2.resize(frame.image[..., ::-1], SIZE, interpolation=cv2.INTER_AREA) for frame in frames
            ]


if __name__ == "__main__":
    frames = demo_frames()
    for before, frame in pairwise(frames):
        np.copyto(frame, before, where=cv2.absdiff(frame, before).max(axis=2, keepdims=True) < FLICKER)
    palette = Image.fromarray(np.vstack(frames[::10])).quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (
        Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    OUTPUT.parent.mkdir(exist_ok=True)
    first.save(OUTPUT, save_all=True, append_images=rest, duration=1000 * EVERY_NTH_FRAME // 30, loop=0)
