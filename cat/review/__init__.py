"""Agents draft and a person decides: summaries, descriptions, titles and licences."""
