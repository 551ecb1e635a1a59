"""The person index: IDs that last from one linkage to the next (see docs/person-index.md)."""
