"""A module a command. Each one parses, calls the model, and says what to print."""
