"""The PDF rung. pipeline.py lists its steps in order."""
