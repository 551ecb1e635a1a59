"""The compiled miner: frequent itemsets, their borders, and the supports of given itemsets."""
