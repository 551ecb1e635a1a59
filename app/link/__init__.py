"""The Link records tab."""
