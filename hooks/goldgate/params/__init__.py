"""Sampling parameters against their policy."""
