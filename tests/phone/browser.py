"""Real Chromium as a phone, and what its screenshots show."""

import json
import shutil
import time
from base64 import b64encode
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import expect, sync_playwright
from scipy.spatial import KDTree

from livemaze import draw, solve
from livemaze.display import pen
from simulation.judge import resample
from tests.phone.client import LOOPBACK
from tests.phone.footage import MAZES, back_and_forth, jpeg

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 60_000
PHONE_UPRIGHT, PHONE_SIDEWAYS, LAPTOP = (390, 750), (844, 360), (1280, 720)
ROUTE_COLOUR_REACH = 70  # from either of the line's blues, after two JPEG encodings
WHOLE = 0.9  # of a route; its marks cover the rest
# Lists in `traffic` each picture's and answer's way, ">" out or "<" in, and its time in ms since the page
# was opened. Pictures take `delayMs` to leave.
WATCH_SOCKET = """
Object.assign(window, { traffic: [], delayMs: 0 });
window.WebSocket = class extends WebSocket {
    constructor(url) {
        window.socket = super(url);
        const note = ({ data }) => data.byteLength && traffic.push(["<", performance.now()]);
        this.addEventListener("message", note);
    }
    send(data) {
        traffic.push([">", performance.now()]);
        delayMs ? setTimeout(() => super.send(data), delayMs) : super.send(data);
    }
};
"""


@contextmanager
def chromium(clip):
    """Its own camera plays the clip."""
    switches = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
        f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
        "--disable-gpu",
        "--disable-quic",
    ]
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=switches) as browser,
    ):
        yield browser


def new_page(browser, viewport, pixel_ratio=1, permissions=("camera",), **settings):
    is_phone = viewport != LAPTOP
    page = browser.new_page(
        viewport={"width": viewport[0], "height": viewport[1]},
        device_scale_factor=pixel_ratio if is_phone else 1,
        is_mobile=is_phone,
        has_touch=is_phone,
        permissions=permissions,
        **{"ignore_https_errors": True} | settings,
    )
    page.set_default_timeout(PATIENCE_MS)
    return page


def script(name):
    return f"{{\n{Path(__file__).with_name(name).read_text('utf-8')}}}"


def data_urls(shots):
    return [
        f"data:image/jpeg;base64,{b64encode(jpeg(shot.picture)).decode()}" for shot in back_and_forth(shots)
    ]


def handset_filming(shots):
    """A script that puts a camera which tests can work in place of the browser's."""
    return f"sessionStorage.film ??= {json.dumps(json.dumps(data_urls(shots)))};{script('handset.js')}"


def film(page, *shots):
    page.evaluate("urls => handset.film(urls)", data_urls(list(shots)))


def hide_for_a_moment(page):
    page.evaluate("handset.setHidden(true)")
    says(page, "Paused")
    page.evaluate("handset.setHidden(false)")


def until(page, look):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := look()):
        assert time.monotonic() < deadline, page.get_by_role("status").inner_text()
        page.wait_for_timeout(50)
    return found


def choose_photo(page, file, button="Photo"):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(file)
    return chooser.value.element


def as_file(shot):
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg(shot.picture)}


def saved(page):
    with page.expect_download() as download:
        press(page, "Save")
    assert download.value.suggested_filename == "livemaze.jpg"
    return decoded(download.value.path().read_bytes())


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def decoded(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def picture_box(page, size):
    """The corner and the size, in the page, of a picture that is fitted into the stage."""
    box = page.locator("#stage").bounding_box()
    corner, room = np.array([box["x"], box["y"]]), np.array([box["width"], box["height"]])
    fitted = np.multiply(size, (room / size).min())
    return corner + (room - fitted) / 2, fitted


def tap(page, shot, cell):
    corner, size = picture_box(page, shot.view.size)
    page.touchscreen.tap(*(corner + size * shot.shares_of(cell)))


def screenshot(page, size):
    """The picture's part of a screenshot, in the picture's own pixels."""
    corner, fitted = picture_box(page, size)
    clip = dict(zip(("x", "y", "width", "height"), [*corner, *fitted], strict=True))
    return cv2.resize(decoded(page.screenshot(clip=clip)), size, interpolation=cv2.INTER_AREA)


def likest(shots, picture):
    return min(shots, key=lambda shot: cv2.norm(shot.picture, picture, cv2.NORM_L1))


def drawn_in(picture, shot, *colours):
    """Where the picture has one of these colours, and the shot does not."""
    distance = np.min(
        [np.linalg.norm(picture - np.array(each, np.float32), axis=2) for each in colours], axis=0
    )
    return (distance < ROUTE_COLOUR_REACH) & (cv2.absdiff(picture, shot.picture).max(axis=2) > 40)


def cells_drawn(picture, shot, colours=(pen.BLUE, pen.DEEP_BLUE)):
    """Those with the route's blue, or another colour, by their centre."""
    drawn = np.argwhere(drawn_in(picture, shot, *colours))[:, ::-1]
    cells = list(np.ndindex(MAZES[0].rows, MAZES[0].cols))
    centres = shot.view.to_frame(shot.on_sheet(cells))
    reach = 0.25 * np.linalg.norm(centres[1] - centres[0])
    counts = KDTree(drawn).query_ball_point(centres, reach, return_length=True)
    return {cell for cell, count in zip(cells, counts, strict=True) if count > 3}


def cells_hinted(shot, count):
    """Those that the library draws for so many hints."""
    return cells_drawn(draw(shot.picture.copy(), _mazes_in(jpeg(shot.picture)), hint=count), shot)


@cache
def _mazes_in(data):
    return solve(decoded(data))


def cells_shown(page, shot, **colours):
    return cells_drawn(screenshot(page, shot.view.size), shot, **colours)


def until_cells(page, shot, cells, **colours):
    until(page, lambda: cells_shown(page, shot, **colours) == cells)


def share_shown(page, shots, cells):
    picture = screenshot(page, shots[0].view.size)
    return route_shown(picture, likest(shots, picture), cells)


def until_shown(page, shots, cells):
    until(page, lambda: share_shown(page, shots, cells) > WHOLE)


def route_shown(picture, shot, cells):
    """The share of the way through these cells that is drawn, or -1 if the line is anywhere else."""
    is_drawn = drawn_in(picture, shot, pen.BLUE, pen.DEEP_BLUE)
    if not is_drawn.any():
        return 0
    centres = shot.on_sheet(cells)
    pitch = np.linalg.norm(centres[1] - centres[0])
    drawn, way = shot.view.to_sheet(np.argwhere(is_drawn)[:, ::-1]), resample(centres, pitch / 8)[0]
    is_in_corridor = KDTree(way).query(drawn)[0] < 0.42 * pitch  # the walls' faces
    is_in_doorway = KDTree(centres[[0, -1]]).query(drawn)[0] < pitch
    if not (is_in_corridor | is_in_doorway).all():
        return -1
    return (KDTree(drawn).query(way)[0] < 0.3 * pitch).mean()
