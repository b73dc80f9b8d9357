"""What only AVFoundation can tell of a Mac's cameras. The library that lists them brings it along."""

import time
from collections.abc import Callable

from livemaze.errors import InputError

UNDECIDED, GRANTED = 0, 3  # AVAuthorizationStatus; the others are restricted and denied
PERMISSION_WAIT_S, PERMISSION_POLL_S = 60, 0.1
WIRED_TRANSPORTS = [int.from_bytes(code) for code in (b"bltn", b"usb ", b"pci ", b"thun")]


def ask_permission(name: str, say: Callable[[str], None]) -> None:
    """OpenCV would ask too, but it prints two lines at each try, and cannot tell a refusal from a wait."""
    from AVFoundation import AVCaptureDevice, AVMediaTypeVideo

    def status() -> int:
        return AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo)

    if status() == UNDECIDED:
        say(f"Waiting for permission to use {name}")
        AVCaptureDevice.requestAccessForMediaType_completionHandler_(AVMediaTypeVideo, lambda _: None)
        deadline = time.monotonic() + PERMISSION_WAIT_S
        while status() == UNDECIDED and time.monotonic() < deadline:
            time.sleep(PERMISSION_POLL_S)
    if status() != GRANTED:
        raise InputError(
            f"no permission to use {name}: allow your terminal in "
            "System Settings > Privacy & Security > Camera, and restart it"
        )


def is_plugged_in(unique_id: str) -> bool:
    """Whether it is built in or on a cable, and awake: no phone, virtual camera or closed lid."""
    from AVFoundation import AVCaptureDevice

    device = AVCaptureDevice.deviceWithUniqueID_(unique_id)
    if device is None or device.isSuspended() or device.isContinuityCamera():
        return False
    return device.transportType() in WIRED_TRANSPORTS
