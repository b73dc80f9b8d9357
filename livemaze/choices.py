"""The words that options and results may take. Light enough for `--help` to import."""

from typing import Literal

Search = Literal["bfs", "backtrack"]
Style = Literal["line", "cells"]
Status = Literal["solved", "no_route", "no_ends", "unreadable"]
Verdict = Literal["finished", "unfinished", "crosses_wall", "unclear"]
Mark = Literal[Verdict, "no_line", "not_checked"]
