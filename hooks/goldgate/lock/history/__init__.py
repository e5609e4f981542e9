"""The lock against its own earlier versions."""
