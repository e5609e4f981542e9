"""`goldgate init`: finding what to guard, the plan, and editing the pre-commit configuration."""
