"""The verdict on a child's line: the blank sheet is laid over the scan, and what is left is traced."""
