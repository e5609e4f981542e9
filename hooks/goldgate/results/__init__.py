"""F4 logs and their comparison."""
