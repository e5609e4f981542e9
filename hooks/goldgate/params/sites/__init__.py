"""Sampling parameters in code and plain configuration."""
