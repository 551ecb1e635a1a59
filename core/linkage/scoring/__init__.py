"""Fitting a model to the pairs found, scoring them, and saying how far to trust the links."""
