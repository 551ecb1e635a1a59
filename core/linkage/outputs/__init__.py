"""What is kept of a linkage: exports, reports and the project file."""
