"""The manual's commands and Python examples run, and its links lead somewhere."""

import glob
import io
import re
import shlex
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import pytest

from livemaze.cli.app import COMMANDS, run
from livemaze.display import screen
from livemaze.media import camera
from livemaze.media.feeds import CameraFeed
from livemaze.workflows import calibration
from simulation.clips import clip
from simulation.wide_angle import board_photos
from tests.window.mjpeg import MjpegServer, jpeg

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "calibration" / "README.md"]
LIVE_FRAMES = 5  # after which the user quits


def blocks(*languages):
    for page in PAGES:
        found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
        for number, (language, text) in enumerate(found):
            if language in languages:
                yield f"{page.parent.name}/{page.name}-{number}", text


def commands_in(text):
    """Each `livemaze` line's arguments, up to a pipe, a redirection or a remark."""
    lines = re.findall(r"^ *livemaze(?= |$)(.*?)(?:  | [|>#]|$)", text, re.MULTILINE)
    return [shlex.split(line) for line in lines]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """The files that the examples name."""
    folder, scene = tmp_path_factory.mktemp("samples"), replace(clip(1, "steady"), frames=6)
    scene.film(folder / "clip.mp4")
    cv2.imwrite(str(folder / "photo.jpg"), scene.shoot(0))
    (folder / "views").mkdir()
    for i, photo in enumerate(board_photos(2, 7)):
        cv2.imwrite(str(folder / "views" / f"{i}.jpg"), photo)
    return folder


@pytest.fixture
def home(samples, tmp_path, monkeypatch):
    """A user's folder, on a machine with no screen."""
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for module in (screen, calibration):
        monkeypatch.setattr(module, "why_no_screen", lambda: "there is no screen")


def run_with_camera(words, monkeypatch):
    """Whichever camera is named, a stream on loopback answers."""
    calibrating = words[0] == "calibrate"
    pictures = [cv2.imread(str(file)) for file in Path().glob("views/*" if calibrating else "photo.jpg")]
    frames = CameraFeed.__iter__
    if calibrating:  # each pose is held for two frames, however slow the machine

        def some_frames(feed):
            first = next(filter(None, frames(feed)))
            return (first._replace(image=picture.copy()) for picture in pictures for _ in range(2))
    else:

        def some_frames(feed):
            return islice(filter(None, frames(feed)), LIVE_FRAMES)

    with MjpegServer([jpeg(pictures[0])]) as server, monkeypatch.context() as patch:
        for module in (camera, calibration):
            patch.setattr(module, "find_camera", lambda wanted: camera.Stream(server.url))
        patch.setattr(CameraFeed, "__iter__", some_frames)
        return run(words if calibrating else [*words, "--json"])


def provide_lens(text):
    if "lens.json" in text and "-o lens.json" not in text:
        shutil.copy(ROOT / "calibration" / "example-lens.json", "lens.json")


@pytest.mark.parametrize("text", [pytest.param(t, id=n) for n, t in blocks("sh", "") if commands_in(t)])
def test_the_commands_run(text, home, monkeypatch):
    provide_lens(text)
    for typed in commands_in(text):
        words = [name for word in typed or ["live"] for name in glob.glob(word) or [word]]  # noqa: PTH207
        words = [word for word in words if word != "--show"]  # the window has tests of its own
        uses_camera = words[0] == "live" or (words[0] == "calibrate" and words[1].startswith("-"))
        assert (run_with_camera(words, monkeypatch) if uses_camera else run(words)) == 0, typed


@pytest.mark.parametrize("text", [pytest.param(text, id=name) for name, text in blocks("python")])
def test_the_python_examples_run(text, home, monkeypatch, capsys):
    provide_lens(text)
    if "stdin" in text:
        assert run(["video", "clip.mp4", "--json"]) == 0
        monkeypatch.setattr("sys.stdin", io.StringIO(capsys.readouterr().out))
    exec(text, {})
    assert bool(capsys.readouterr().out) == ("print(" in text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_an_example(command, capsys):
    assert run([command, "--help"]) == 0
    assert f"livemaze {command}" in capsys.readouterr().out.partition("Example")[2]
