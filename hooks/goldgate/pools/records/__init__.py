"""Finding the questions, ids and answers in nested records, whichever format they came from."""
