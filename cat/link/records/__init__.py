"""Find the records that describe the same thing, and the mentions of those things in text.

run.py takes the steps in order: reading, pools, identities (by the engine), mentions in text, and the graph.
"""
