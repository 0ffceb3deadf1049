"""The effective information of one step, exact and annealed."""
