"""The checks and the wording that every kind of file shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from livemaze.errors import InputError

MOST_PIXELS = 256_000_000  # in a picture or a page
MOST_PAGES = 500
TOO_MANY_PIXELS = f"larger than the limit of {MOST_PIXELS // 10**6} megapixels"


class WrongKind(InputError):
    """The file is not of the kind that this reader takes, though it may be of another."""


@contextmanager
def blaming(path: Path, problem: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn the system's errors, and a library's `faults`, into one line that names the file."""
    caught: tuple[type[Exception], ...] = (OSError, *faults)
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{path}: {problem}: not enough memory") from error
    except caught as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise InputError(f"{path}: {problem}: {' '.join(cause.split())}") from error


def fault_in(path: Path, error: Exception) -> str:
    """One line for whatever stopped the work on a file, a fault of our own included."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{path}: not enough memory to solve it"
    return f"{path}: a fault in livemaze stopped its reading: {' '.join(repr(error).split())}"


def too_many_pages(path: Path, pages: int) -> InputError:
    return InputError(f"{path}: has {pages:,} pages, and the limit is {MOST_PAGES}")


def check_input(path: Path) -> None:
    """Refuse what is missing, unreadable, empty or not a file."""
    with blaming(path, "cannot be read"):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is {'a folder, ' if path.is_dir() else ''}not a file")
        with path.open("rb") as file:
            if not file.read(1):
                raise InputError(f"{path}: the file is empty")
