"""The Sweep workspace: build a recipe, run it, plot the results."""
