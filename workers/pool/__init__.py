"""The pool of worker processes, and how a job reports progress and is cancelled."""
