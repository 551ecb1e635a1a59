"""Icons, help text and sample data."""
