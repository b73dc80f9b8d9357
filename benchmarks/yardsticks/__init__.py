"""Plain scripts that do the same jobs without livemaze, to measure it against."""
