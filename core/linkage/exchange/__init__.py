"""The files that pass between custodians and the linkage unit, and those that stay at home."""
