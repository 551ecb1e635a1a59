"""Regenerate the bundled sample of invented people."""

from synthetic import invent_people
from veilmatch.resources import PEOPLE_A

if __name__ == "__main__":
    invent_people(2000, overlap=0.6, upheaval=0.07).write(PEOPLE_A.parent)
