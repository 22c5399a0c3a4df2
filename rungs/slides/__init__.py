"""Decks: a section for each slide."""
