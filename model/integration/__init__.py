"""Integrated information, and the small networks that it is measured on."""
