"""The open laboratory, and the thread that runs it."""
