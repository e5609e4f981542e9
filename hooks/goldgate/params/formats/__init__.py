"""One reader per prompt format."""
