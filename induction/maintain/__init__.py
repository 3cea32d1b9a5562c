"""Health checks and repair."""
