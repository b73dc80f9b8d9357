"""Graphs, searches, and the rules for ends and for doubt. No pixels."""
