"""One thin module per command: arguments in, exit status out."""

import gc

# Imports and checks build many small objects and next to no cycles; the default spends up to a fifth of a run looking.
gc.set_threshold(100_000)
