"""Fresh mazes, and pages to print them on."""
