"""Finding a question in other words, by the rare fragments of words that a passage shares with it."""
