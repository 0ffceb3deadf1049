"""One measurement over many networks: recipes, running and results."""
