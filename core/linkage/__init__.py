"""Privacy-preserving record linkage (Karapiperis and Verykios, 2014)."""
