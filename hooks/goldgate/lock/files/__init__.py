"""Frozen files against the lock."""
