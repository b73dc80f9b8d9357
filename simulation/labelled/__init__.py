"""Small scenes that come with what each pixel is. The networks learn from these alone."""
