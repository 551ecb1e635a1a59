"""What the Hide tab writes: the sanitised baskets, lists of itemsets, the report and the project."""
