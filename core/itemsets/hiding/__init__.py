"""Making sensitive itemsets infrequent. Each way of doing so has a folder."""
