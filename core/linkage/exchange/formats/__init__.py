"""What the stored files hold, version by version (see docs/formats.md).

A released version's structs never change, so renaming something elsewhere cannot change a file.
"""
