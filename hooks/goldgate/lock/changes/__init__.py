"""What one version of the lock changes in another, for `goldgate diff` and `lock-changed`."""
