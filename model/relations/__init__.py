"""Float entropy: exact, estimated, fitted, and used to complete data."""
