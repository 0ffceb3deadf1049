"""The Circuits workspace: a small network, drawn by hand, with both measures of it."""
