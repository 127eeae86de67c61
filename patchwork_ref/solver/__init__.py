"""Exact answers about a position: the result of best play, and the number of move sequences."""
