"""Icons, name lists and sample data."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ICON = FOLDER / "icon.svg"
NAMES = FOLDER / "names"
SAMPLES = FOLDER / "samples"

PEOPLE_A = SAMPLES / "people" / "a.csv"
PEOPLE_B = SAMPLES / "people" / "b.csv"
PEOPLE_TRUTH = SAMPLES / "people" / "truth.csv"

BASKETS = SAMPLES / "baskets" / "baskets.csv"
BASKETS_SENSITIVE = SAMPLES / "baskets" / "sensitive.csv"
BASKETS_MIN_SUPPORT = "2%"
