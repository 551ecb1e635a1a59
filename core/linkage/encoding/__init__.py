"""The field settings, and the keyed Bloom filters made with them."""
