"""The window. It shows what the model computes, and holds no science."""
