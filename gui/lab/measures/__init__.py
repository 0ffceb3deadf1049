"""The two measures that are always visible."""
