"""Sampling and timing the search, to choose ϑ, K and Λ."""
