"""The parts of features.py. Each gets a Home Assistant of its own for each size."""
