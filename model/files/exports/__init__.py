"""Frames and figures, and the record of what made them."""
