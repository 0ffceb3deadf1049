"""Finding the relations of least efe."""
