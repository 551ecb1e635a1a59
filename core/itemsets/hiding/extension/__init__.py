"""Hiding by database extension: finding the rows to add."""
