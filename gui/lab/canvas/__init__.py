"""The layers on the screen, and the tools that act on them."""
