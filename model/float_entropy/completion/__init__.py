"""Filling gaps by least float entropy, and its rivals."""
