"""Running the search on a Spark cluster, through Livy."""
