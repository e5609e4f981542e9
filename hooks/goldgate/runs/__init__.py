"""Run records and layer files against their schemas."""
