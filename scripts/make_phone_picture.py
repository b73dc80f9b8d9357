"""Take the screenshot in docs/phone.md, of a simulated camera: python -m scripts.make_phone_picture"""

import tempfile
from pathlib import Path

from tests.phone.browser import PHONE_SIDEWAYS, chromium, new_page, says
from tests.phone.client import phone_command
from tests.phone.footage import shots_of, write_clip

OUTPUT = Path(__file__).parent.parent / "docs" / "images" / "phone.jpg"
CAMERA_WH, JPEG_QUALITY = (1280, 720), 80

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, phone_command() as program:
        clip = write_clip(Path(scratch, "camera.mjpeg"), shots_of(1, CAMERA_WH)[:1])
        with chromium(clip) as browser:
            page = new_page(browser, PHONE_SIDEWAYS, pixel_ratio=1)
            page.goto(program.link)
            says(page, "Solved")
            page.locator("#picture").wait_for()
            page.screenshot(path=OUTPUT, quality=JPEG_QUALITY)
