import json
from pathlib import Path

import cv2
import numpy as np
import pytest

import livemaze
from livemaze.cli.app import run
from livemaze.errors import InputError
from livemaze.lens.model import Lens
from livemaze.media.lens_file import lens_json, read_lens
from simulation.wide_angle import wide_stills

VERSION_1 = Path(__file__).parent / "data" / "lens-version-1.json"  # never remade: users keep such files
MATRIX = np.array([[640.0, 0, 650], [0, 642, 355], [0, 0, 1]])
WIDE, FOLDING, PINCUSHION = [-0.28, 0.06, 0.002, -0.001, 0], [-0.3, 0, 0, 0, 0], [0.1, 0.02, 0, 0, 0.01]


def lens_with(distortion):
    return Lens((1280, 720), MATRIX, np.array(distortion, float), "wide.json")


def test_a_version_1_file_is_read():
    lens = read_lens(VERSION_1)
    assert lens.size_wh == (1280, 720)
    assert lens.camera_matrix == pytest.approx(np.array([[640, 0, 640], [0, 640, 360], [0, 0, 1]]), abs=0.3)
    assert lens.distortion_coefficients == pytest.approx([-0.28, 0.06, 0, 0, 0], abs=0.001)


def test_opencv_reads_what_is_written(tmp_path):
    (file := tmp_path / "lens.json").write_text(lens_json(lens_with(WIDE), 0.2))
    storage = cv2.FileStorage(str(file), cv2.FILE_STORAGE_READ)
    assert storage.getNode("camera_matrix").mat() == pytest.approx(MATRIX)
    assert storage.getNode("distortion_coefficients").mat().ravel() == pytest.approx(WIDE)
    assert read_lens(file).distortion_coefficients.tolist() == WIDE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_again_by_notepad_is_the_same(tmp_path, encoding):
    (file := tmp_path / "lens.json").write_text(VERSION_1.read_text(), encoding, newline="\r\n")
    assert (read_lens(file).camera_matrix == read_lens(VERSION_1).camera_matrix).all()


def altered(**fields):
    return json.dumps(json.loads(VERSION_1.read_text()) | fields)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot be read"),
        ("", "not a lens profile"),
        ("[1, 2]", "not a lens profile"),
        (altered(format_version=2), "format 2"),
        (altered(image_width=0), "not a lens profile"),
        (altered(camera_matrix={"data": [0] * 9}), "not a lens profile"),
        (altered(distortion_coefficients={"data": [float("nan")] * 5}), "not a lens profile"),
        (altered(distortion_coefficients={"data": [0.1]}), "not a lens profile"),
    ],
    ids=["missing", "empty", "list", "newer", "no width", "no focal length", "nan", "short"],
)
def test_a_bad_profile_is_refused_by_name(tmp_path, text, cause):
    if text is not None:
        (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.json.*{cause}"):
        read_lens(tmp_path / "bad.json")


@pytest.mark.parametrize("size", [(640, 480), (720, 1280)])
def test_another_shape_is_refused(size):
    with pytest.raises(InputError, match=r"wide\.json is for 1280 x 720"):
        lens_with(WIDE).for_size(size)


@pytest.mark.parametrize("size", [(1280, 720), (640, 360), (1920, 1080)])
def test_a_line_that_the_lens_bowed_comes_out_straight(size):
    line = np.linspace([-1.1, -0.6, 1], [1.1, -0.4, 1], 30)
    bowed = cv2.projectPoints(line, np.zeros(3), np.zeros(3), MATRIX, np.array(WIDE))[0].reshape(-1, 2)
    straight = lens_with(WIDE).for_size(size).to_straight((bowed + 0.5) * size[0] / 1280 - 0.5)
    assert straight == pytest.approx(np.linspace(straight[0], straight[-1], 30), abs=0.02)


@pytest.mark.parametrize("distortion", [WIDE, FOLDING, PINCUSHION, [0] * 5])
def test_points_come_back_from_anywhere_in_the_picture_and_beyond_it(distortion):
    points = np.random.default_rng(0).uniform([-300, -300], [1580, 1020], (500, 2))
    straightener = lens_with(distortion).for_size((1280, 720))
    assert straightener.to_original(straightener.to_straight(points)) == pytest.approx(points, abs=0.1)
    assert straightener.to_original(np.empty((0, 2))).shape == (0, 2)


@pytest.mark.parametrize("distortion", [WIDE, FOLDING])
def test_a_dot_is_painted_once_and_where_its_point_goes(distortion):
    image = cv2.circle(np.zeros((720, 1280), np.uint8), (1020, 200), 5, 255, cv2.FILLED)
    straightener = lens_with(distortion).for_size((1280, 720))
    count, _, _, centres = cv2.connectedComponentsWithStats(straightener.straighten(image) // 128)
    assert count == 2
    assert centres[1] == pytest.approx(straightener.to_straight(np.array([1020, 200])), abs=0.7)


def test_a_profile_rescues_mazes_and_routes_stay_in_the_pictures_pixels():
    def read_in_full(still, photo, lens):
        mazes = livemaze.solve(photo, lens=lens)
        return still.verdict(mazes) == "right" and mazes[0].grid == (still.maze.rows, still.maze.cols)

    photos = [(still, still.shoot()) for still in wide_stills(1, 3)]
    assert all(read_in_full(*photo, VERSION_1) for photo in photos)
    assert not all(read_in_full(*photo, None) for photo in photos)


def test_a_command_refuses_a_profile_of_another_shape_by_name(tmp_path, capsys):
    cv2.imwrite(photo := str(tmp_path / "photo.png"), np.full((480, 640), 200, np.uint8))
    assert run(["solve", photo, "--lens", str(VERSION_1)]) == 2
    assert VERSION_1.name in capsys.readouterr().err
