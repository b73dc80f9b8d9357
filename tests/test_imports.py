"""Imports point one way, and nothing heavy is loaded before it is needed."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "livemaze"
LAYERS = [  # each may import those below it, and no neighbour
    {"__main__"},
    {"cli"},
    {"phone", "workflows"},
    {"__init__"},
    {"api"},
    {"display", "media", "live"},
    {"answer"},
    {"marking"},
    {"vision", "exact", "printing"},
    {"solving", "lens"},
    {"maze"},
    {"geometry", "steering", "stretches"},
    {"choices", "errors"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
MODULES = {".".join(file.relative_to(PACKAGE).with_suffix("").parts): file for file in PACKAGE.rglob("*.py")}
HEAVY = {"numpy", "cv2", "scipy", "av", "PIL", "pypdfium2", "pillow_heif", "imutils", "aiohttp"}


def imported_by(file):
    """The package's modules that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{file} has a relative import"
            home = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, *rest in ((home + alias.name).split(".") for alias in node.names):
                if top == "livemaze":
                    prefixes = (".".join(rest[:length]) for length in range(len(rest), 0, -1))
                    yield next((name for name in prefixes if name in MODULES), "__init__")


def part_of(module):
    return module.split(".")[0]


def test_every_import_points_down():
    links = {(module, other) for module, file in MODULES.items() for other in imported_by(file)}
    assert ("solving.search", "solving.graph") in links
    between_parts = [(a, b) for a, b in links if part_of(a) != part_of(b)]
    assert [(a, b) for a, b in between_parts if DEPTH[part_of(a)] >= DEPTH[part_of(b)]] == []


def test_no_modules_import_each_other_in_a_ring():
    order = TopologicalSorter({module: set(imported_by(file)) for module, file in MODULES.items()})
    assert set(order.static_order()) == set(MODULES)


@pytest.mark.parametrize("code", ["import livemaze", "from livemaze.cli.app import run; run(['--help'])"])
def test_nothing_heavy_is_loaded_early(code):
    words = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules, file=sys.stderr)"]
    loaded = set(subprocess.run(words, capture_output=True, text=True, check=True).stderr.split())
    assert "livemaze" in loaded
    assert loaded & HEAVY == set()
