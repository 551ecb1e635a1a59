"""The jobs that read baskets, mine them and hide itemsets."""
