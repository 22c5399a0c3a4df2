"""Settle, across a library, which document defines each identifier."""
