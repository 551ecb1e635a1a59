"""The jobs of a linkage, from reading tables to writing exports."""
