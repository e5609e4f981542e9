"""The questions of a pool. `read` chooses a reader from `formats`, and most of those hand a tree to `records`."""
