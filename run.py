"""Set livemaze up in .venv, beside this file, and run it. Needs nothing but Python 3.11 or later.

python3 run.py [ARGUMENTS]   the same as `livemaze [ARGUMENTS]`
python3 run.py test          run the tests; further arguments go to pytest
python3 run.py setup         only install, with the tools for development
"""

import compileall
import ctypes
import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

OLDEST_PYTHON = (3, 11)
OLDEST_MACOS = 14  # for which OpenCV has a wheel
# Compiling OpenCV takes an hour. imutils has no wheel, but is plain Python.
WHEELS_ONLY = ("--only-binary", ":all:", "--no-binary", "imutils")
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "livemaze-set-up"
OPENCV, HEADLESS_OPENCV = "opencv-contrib-python", "opencv-contrib-python-headless"
DESKTOP_LIBRARIES = ("libGL.so.1", "libglib-2.0.so.0", "libxcb.so.1")


def say(message: str) -> None:
    print(f"run.py: {message}", file=sys.stderr, flush=True)


def call(*words: object) -> None:
    """Standard output is kept for livemaze's own records."""
    subprocess.run([str(word) for word in words], check=True, stdout=sys.stderr)


def can_import(module: str) -> bool:
    return subprocess.run([PYTHON, "-c", f"import {module}"], capture_output=True).returncode == 0


def can_load(library: str) -> bool:
    try:
        return bool(ctypes.CDLL(library))
    except OSError:
        return False


def pip(*words: object) -> None:
    call(PYTHON, "-m", "pip", "--disable-pip-version-check", *words)


def create_environment() -> None:
    if find_spec("ensurepip"):
        call(sys.executable, "-m", "venv", ENVIRONMENT)
    elif find_spec("pip"):  # Debian and Ubuntu leave ensurepip out of their Python
        call(sys.executable, "-m", "venv", "--without-pip", ENVIRONMENT)
        call(sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet", "pip")
    else:
        sys.exit("run.py: this Python has had its installer removed; add the python3-venv package, or pip")


def install(extras: str, project: str) -> None:
    """Both OpenCV wheels own the `cv2` folder, so one always leaves before the other comes."""
    if not (PYTHON.exists() and can_import("pip")):
        create_environment()
    if any(ENVIRONMENT.glob("lib/*/site-packages/opencv_contrib_python_headless-*")):
        pip("uninstall", "--quiet", "--yes", HEADLESS_OPENCV, OPENCV)
    pip("install", "--quiet", *WHEELS_ONLY, "--editable", f"{ROOT}{extras}")
    compileall.compile_dir(ROOT / "livemaze", quiet=2)  # as pip does for any other kind of install
    if sys.platform == "linux" and not can_import("cv2"):
        say("this machine has no desktop libraries; using the OpenCV that needs none, and opens no window")
        [versions] = re.findall(f'"{OPENCV}([<>=][^"]*)"', project)
        pip("uninstall", "--quiet", "--yes", OPENCV)
        pip("install", "--quiet", *WHEELS_ONLY, HEADLESS_OPENCV + versions)


def set_up(extras: str) -> None:
    """Install, unless that was done for this project file, this folder and these system libraries."""
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    circumstances = ascii([project, str(ROOT), *map(can_load, DESKTOP_LIBRARIES)])
    stamp = hashlib.sha256(circumstances.encode()).hexdigest() + extras
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text().startswith(stamp):
        return
    say(f"installing into {ENVIRONMENT}; this takes a minute or two, once")
    STAMP.unlink(missing_ok=True)
    install(extras, project)
    STAMP.write_text(stamp)


def become(*words: str) -> None:
    """Hand over to the environment's Python, so that Ctrl-C and the exit status are its own."""
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *words])
    with subprocess.Popen([PYTHON, *words]) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(child.wait())


def check_system() -> None:
    """Refuse at once where pip would only fail later, and less clearly."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"run.py: livemaze needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    if sys.maxsize < 2**32:
        sys.exit("run.py: livemaze needs a 64-bit Python, since its libraries have no 32-bit wheels")
    macos = platform.mac_ver()[0]
    # A Python that was built for an old macOS calls every later one 10.16.
    if macos and macos != "10.16" and int(macos.split(".")[0]) < OLDEST_MACOS:
        sys.exit(
            f"run.py: livemaze needs macOS {OLDEST_MACOS} or later, since OpenCV has no wheel for {macos}"
        )


def main(words: "list[str]") -> None:  # quoted, so that an old Python gets as far as the message
    check_system()
    command = words[0] if words else None
    set_up("[dev]" if command in ("test", "setup") else "")
    if command == "test":
        os.chdir(ROOT)
        become("-m", "pytest", *words[1:])
    elif command != "setup":
        become("-m", "livemaze", *words)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError:
        sys.exit("run.py: set-up failed, for the reason above; run the same command to try again")
    except KeyboardInterrupt:
        sys.exit(130)
