"""The types of what ingesting returns. They stand apart from results.py, which is slow to import."""

from cat.ingest.outcome import Change, Outcome

__all__ = ["Change", "Outcome"]
