"""Choosing, editing and testing a cluster on the Run page."""
