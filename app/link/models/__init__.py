"""The state of the Link records wizard, a model for each role, and what a change makes stale. No Qt here."""
