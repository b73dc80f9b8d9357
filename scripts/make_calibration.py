"""Make the board and the example profile in calibration/: python -m scripts.make_calibration"""

import tempfile
from pathlib import Path

import cv2

from livemaze.cli.app import run
from simulation.wide_angle import board_photos

FOLDER = Path(__file__).parent.parent / "calibration"

if __name__ == "__main__":
    run(["print", "--shape", "chessboard", "-o", str(FOLDER / "chessboard.pdf"), "--force"])
    with tempfile.TemporaryDirectory() as scratch:
        files = [f"{scratch}/{i}.png" for i in range(27)]
        for file, photo in zip(files, board_photos(1, len(files)), strict=True):
            cv2.imwrite(file, photo)
        run(["calibrate", *files, "-o", str(FOLDER / "example-lens.json"), "--force"])
