"""golden.lock: its format, the golden-lock hook, and the commands that change it."""
