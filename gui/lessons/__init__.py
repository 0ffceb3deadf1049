"""Lessons: scenes with notes, and the table of results."""
