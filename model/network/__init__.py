"""Networks of weightless neurons: their description, training, rule and state."""
