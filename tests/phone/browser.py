"""Real Chromium as a phone, with a clip as its camera, and what its screenshots show."""

import shutil
from contextlib import contextmanager

import cv2
import numpy as np
from playwright.sync_api import expect, sync_playwright
from scipy.spatial import KDTree

from livemaze.display import pen
from simulation.judge import resample
from tests.phone.client import LOOPBACK

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 120_000
PHONE_UPRIGHT, PHONE_SIDEWAYS, LAPTOP = (390, 750), (844, 360), (1280, 720)
ROUTE_COLOUR_REACH = 70  # from either of the line's blues, after two JPEG encodings
# Lists in `traffic` each message's way, ">" out or "<" in, and its time in ms since the page was opened.
WATCH_SOCKET = """
window.traffic = [];
window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        this.addEventListener("message", () => traffic.push(["<", performance.now()]));
    }
    send(data) {
        traffic.push([">", performance.now()]);
        super.send(data);
    }
};
"""


@contextmanager
def chromium(clip, camera_allowed=True):
    switches = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
        "--use-fake-ui-for-media-stream" + ("" if camera_allowed else "=deny"),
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


def new_page(browser, viewport, pixel_ratio=2):
    is_phone = viewport != LAPTOP
    page = browser.new_page(
        viewport={"width": viewport[0], "height": viewport[1]},
        device_scale_factor=pixel_ratio if is_phone else 1,
        is_mobile=is_phone,
        has_touch=is_phone,
        ignore_https_errors=True,
    )
    page.set_default_timeout(PATIENCE_MS)
    return page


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


def route_shown(picture, shot, cells):
    """The share of the way through these cells that is drawn, or 0 if the line is anywhere else."""
    is_blue = np.minimum(
        *(np.linalg.norm(picture - np.array(blue), axis=2) for blue in (pen.BLUE, pen.DEEP_BLUE))
    )
    is_drawn = (is_blue < ROUTE_COLOUR_REACH) & (cv2.absdiff(picture, shot.picture).max(axis=2) > 40)
    if not is_drawn.any():
        return 0
    centres = shot.on_sheet(cells)
    pitch = np.linalg.norm(centres[1] - centres[0])
    drawn, way = shot.view.to_sheet(np.argwhere(is_drawn)[:, ::-1]), resample(centres, pitch / 8)[0]
    is_in_corridor = KDTree(way).query(drawn)[0] < 0.42 * pitch  # the walls' faces
    is_in_doorway = KDTree(centres[[0, -1]]).query(drawn)[0] < pitch
    if not (is_in_corridor | is_in_doorway).all():
        return 0
    return (KDTree(drawn).query(way)[0] < 0.3 * pitch).mean()
