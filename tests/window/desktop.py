"""A virtual screen with a real pointer and keyboard."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np
from PIL import ImageGrab

from tests.window.running import until


def can_make_desktop():
    import cv2

    return bool(shutil.which("Xvfb") and shutil.which("xdotool") and cv2.currentUIFramework())


@contextmanager
def open_desktop(size="1600x1000"):
    """Xvfb, with a window manager if there is one: only that gives windows a close button."""
    with ExitStack() as stack:

        def start(*words, **settings):
            process = stack.enter_context(subprocess.Popen(words, stderr=subprocess.DEVNULL, **settings))
            stack.callback(process.terminate)
            return process

        settings = ["-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        number = start("Xvfb", *settings, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        desktop = Desktop(f":{number}")
        if desktop.is_managed:
            start("openbox", env=desktop.environment, stdout=subprocess.DEVNULL)
            until(lambda: desktop.tool("xdotool", "get_num_desktops"))
        yield desktop


class Desktop:
    def __init__(self, display):
        self.display, self.environment = display, {**os.environ, "DISPLAY": display}
        self.is_managed = bool(shutil.which("openbox") and shutil.which("wmctrl"))

    def tool(self, *words):
        words = list(map(str, words))
        return subprocess.run(words, env=self.environment, capture_output=True, text=True, timeout=10).stdout

    def windows(self):
        return self.tool("xdotool", "search", "--onlyvisible", "--name", " - livemaze$").split()

    def window(self):
        return DesktopWindow(self, until(self.windows)[0])


class DesktopWindow:
    def __init__(self, desktop, number):
        self._desktop, self._number = desktop, number

    def _xdotool(self, *words):
        return self._desktop.tool("xdotool", *words)

    @property
    def title(self):
        return self._xdotool("getwindowname", self._number).strip()

    def box(self):
        """Left, top, width and height on the screen. Under a window manager only the pointer tells truly."""
        pointer = self._xdotool("mousemove", "--window", self._number, 0, 0, "getmouselocation", "--shell")
        size = self._xdotool("getwindowgeometry", "--shell", self._number)
        place = dict(line.split("=") for line in (size + pointer).split())
        return [int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT")]

    def screenshot(self):
        left, top, width, height = self.box()
        shot = ImageGrab.grab((left, top, left + width, top + height), xdisplay=self._desktop.display)
        return np.array(shot.convert("RGB"))[..., ::-1].copy()

    def press(self, key):
        self._xdotool("windowfocus", "--sync", self._number, "key", key)

    def click(self, x, y):
        self._xdotool("mousemove", "--window", self._number, round(x), round(y), "click", 1)

    def resize(self, width, height):
        self._xdotool("windowsize", "--sync", self._number, width, height)

    def press_close_button(self):
        self._desktop.tool("wmctrl", "-i", "-c", self._number)
