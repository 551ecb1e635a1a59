"""The export after removal: the steward's own file, less some lines or cells."""
