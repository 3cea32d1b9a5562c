"""A polite, focused crawler."""
