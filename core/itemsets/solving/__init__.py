"""Finding the rows to add."""
