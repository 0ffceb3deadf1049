"""The table of results, which collects the user's trials."""
