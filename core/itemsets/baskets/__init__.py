"""Baskets and itemsets, and reading them from files in the shapes that people keep them in."""
