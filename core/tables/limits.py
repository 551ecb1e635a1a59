"""The largest input that is read. Each limit is far above real use."""

MAX_BYTES = 2_000_000_000  # After unpacking.
MAX_ROWS = 20_000_000
MAX_COLUMNS = 2_000
MAX_CELL_CHARACTERS = 100_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 100_000_000  # A sheet is held whole, up to its last row and column in use.
