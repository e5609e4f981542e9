"""The commands that change the lock: one module each, all saving through `transaction`."""
