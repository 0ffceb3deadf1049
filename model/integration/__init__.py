"""Integrated information and liveliness, and the small networks that they measure."""
