"""The two measures that are always in sight."""
