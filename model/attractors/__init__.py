"""Where runs end, and the effective information of those ends."""
