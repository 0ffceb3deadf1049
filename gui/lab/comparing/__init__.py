"""Comparing the lab's network, B, with a pinned one, A."""
