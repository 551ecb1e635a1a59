"""Makes a checkout importable as `veilmatch`, also where git could not create the symlinks."""

from pathlib import Path

__path__.append(str(Path(__file__).resolve().parents[3]))
