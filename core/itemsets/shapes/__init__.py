"""Basket files in the shapes people keep them in: guessing, reading, and writing the same shape back."""
