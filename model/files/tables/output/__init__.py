"""From a table back to a file."""
