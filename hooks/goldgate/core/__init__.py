"""What every check shares: findings, decoding, documents with positions, git."""
