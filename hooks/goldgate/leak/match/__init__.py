"""Finding questions in a text, however they are spelt."""
