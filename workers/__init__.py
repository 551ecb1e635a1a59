"""Where work runs: the local process pool, or Spark through Livy."""
