"""The golden-leak hook: Golden questions outside their pool, and the allowances for them."""
