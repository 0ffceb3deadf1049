"""Expected float entropy (Mason 2019)."""
