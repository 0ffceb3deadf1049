"""From a recording to the geometry of its nodes, and to their unity."""
