"""Hiding by removal: a few items are taken out of real baskets, and no basket is emptied."""
