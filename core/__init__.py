"""What the work is: plain functions on arrays and tables."""
