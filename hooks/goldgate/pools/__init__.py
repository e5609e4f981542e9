"""The questions of a pool: one reader per format, chosen in `read`."""
