"""Stepping 512 runs at once, with one bit of a vector for each."""
