"""Frozen files: the lock, its history, question pools and their leaks."""
