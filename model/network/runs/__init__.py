"""Following a run: its frames, its settling and its verdict."""
