"""Charts as data, and their figures."""
