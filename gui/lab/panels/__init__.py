"""The panels that measure the network."""
