"""Mazes whose true route is known, a simulated camera to film them, and a judge.

rng = default_rng(1)
still = stills.staged("example", drawing.shaped_sheet(rng, "round", 12, drawing.Look(ends="arrows")), rng)
assert still.verdict(livemaze.solve(still.shoot())) == "right"
"""
