"""Measure livemaze beside its yardsticks and goals. Exits with 1 if a goal is missed."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import commands, frames, guidance, large, memory, phone, photos, pixels, stream, tracking
from benchmarks.results import Settings, amount


def stream_rows(settings: Settings):
    """first route, a swapped sheet and a drop-out on a stream; the window's cost and delay"""
    return (amount(*row) for row in stream.rows())


BENCHMARKS = {
    "photos": photos.rows,
    "tracking": tracking.rows,
    "guidance": guidance.rows,
    "frames": frames.rows,
    "commands": commands.rows,
    "stream": stream_rows,
    "phone": phone.rows,
    "large": large.rows,
    "pixels": pixels.rows,
    "memory": memory.rows,
}


def parse_arguments() -> argparse.Namespace:
    listing = [f"  {name:10}{rows.__doc__}" for name, rows in BENCHMARKS.items()]
    parts = [
        f"suites of photos: {', '.join(photos.SUITES)}",
        f"clips of tracking: {', '.join(tracking.CLIPS)}",
    ]
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(["benchmarks:", *listing, "", *parts]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="benchmarks, suites or clips; all by default"
    )
    parser.add_argument("--seed", type=int, default=1, help="each seed is a new set of scenes")
    parser.add_argument("--quick", action="store_true", help="small inputs, to see that it runs; no goals")
    parser.add_argument("-v", "--verbose", action="store_true", help="name and save the pictures that fail")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*BENCHMARKS, *photos.SUITES, *tracking.CLIPS}:
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    return arguments


def rows_of(name: str, settings: Settings):
    if name in BENCHMARKS:
        return BENCHMARKS[name](settings)
    return (photos if name in photos.SUITES else tracking).rows(settings, [name])


def main() -> int:
    arguments, missed = parse_arguments(), []
    for name in arguments.names or BENCHMARKS:
        print(f"== {name}, seed {arguments.seed}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for row in rows_of(
                name, Settings(arguments.seed, arguments.quick, arguments.verbose, Path(scratch))
            ):
                short = not (row.met or arguments.quick)
                print(f"{row.what:48}{row.figures}{'  MISSED' * short}", flush=True)
                missed += [row.what] * short
    if not arguments.quick:
        print(f"missed: {'; '.join(missed)}" if missed else "every goal is met")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
