"""Commands that show what is guarded, and judge nothing."""
