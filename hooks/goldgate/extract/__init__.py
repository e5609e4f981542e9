"""A file's text with its places, for the pools and the search alike: one module per kind of file."""
