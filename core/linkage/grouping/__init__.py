"""Rows into people: within a file first, and then across the links. Person IDs."""
