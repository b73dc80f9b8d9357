"""Clean pictures that are read without the network."""
