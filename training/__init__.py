"""Makes the two networks in `livemaze/assets` from simulated scenes. Run `python -m training --help`."""
