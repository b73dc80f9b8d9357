"""What one server takes on, so that no phone can starve the others."""

from collections import deque

MOST_PHONES = 8
MOST_MESSAGE_BYTES = 8_000_000
LONGEST_SIDE_PX = {"frame": 1920, "photo": 3072}  # the page shrinks its pictures to fit
MOST_PICTURES_A_SECOND = 60  # twice what the page asks of its camera


class RateLimit:
    """Counts one phone's messages over the last second."""

    def __init__(self) -> None:
        self._admitted_s: deque[float] = deque(maxlen=MOST_PICTURES_A_SECOND)

    def admits(self, now_s: float) -> bool:
        if len(self._admitted_s) == self._admitted_s.maxlen and now_s - self._admitted_s[0] < 1:
            return False
        self._admitted_s.append(now_s)
        return True
