"""What in the rest of a file shows that something was removed, and how to mend it."""
