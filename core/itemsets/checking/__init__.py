"""Checking a release: mining it again, and trying to tell added rows from real ones."""
