"""Frequent itemsets, and hiding the sensitive ones by adding rows (LaMacchia)."""
