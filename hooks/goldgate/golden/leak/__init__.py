"""Finding Golden questions in other text."""
