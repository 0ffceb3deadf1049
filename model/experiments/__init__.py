"""The presets, and each paper's claims with the code that measures them."""
