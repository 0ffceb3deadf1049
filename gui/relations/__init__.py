"""The Relations workspace: float entropy of photographs and tables."""
