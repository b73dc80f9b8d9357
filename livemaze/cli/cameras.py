"""`livemaze cameras`"""

from livemaze.cli import report


def cameras() -> None:
    """List the attached cameras, with the number and name to give to `livemaze live`.

    Example: livemaze cameras
    """
    from livemaze.media.camera import attached_cameras

    devices = attached_cameras()
    for device in devices:
        print(f"{device.number}  {device.label}")
    if not devices:
        report.say("No camera is attached. A stream's URL works too, and 'livemaze demo' needs neither.")
