"""Wall time and peak memory of whole commands."""

import subprocess
import sys
from typing import NamedTuple

from benchmarks.footage import ROOT

LIVEMAZE = (sys.executable, "-m", "livemaze")
# A child starts with its parent's peak memory on its record, so a small process stands between.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, peak / 1e6)
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def yardstick(name: str) -> tuple:
    return sys.executable, ROOT / "benchmarks" / "yardsticks" / f"{name}.py"


def best_costs(*commands, tries: int = 3) -> list[Cost]:
    """The commands run in turns, and the quickest run of each. One that fails costs infinite time."""
    rounds = [[_cost(command) for command in commands] for _ in range(tries)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def _cost(command) -> Cost:
    words = [str(word) for word in command]
    run = subprocess.run([sys.executable, "-c", STOPWATCH, *words], capture_output=True, text=True)
    seconds, megabytes = map(float, run.stdout.split())
    if run.returncode:
        print(f"  exit status {run.returncode} from {' '.join(words[1:6])}: {run.stderr.strip()[-200:]}")
    return Cost(float("inf") if run.returncode else seconds, megabytes)
