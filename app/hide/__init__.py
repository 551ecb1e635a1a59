"""The Hide itemsets tab."""
